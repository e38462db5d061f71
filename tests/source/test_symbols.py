import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.source.languages import GRAMMARS, grammar_of
from tacit.source.symbols import outline, symbol_at, symbols

SAMPLES = {
    "a.py": (
        "import os\n\n@cache\ndef load():\n    def inner(): pass\n\nclass Reader:\n    # Why.\n"
        "    @property\n    async def size(self): pass\n",
        "load 3-5|load.inner 5-5|Reader 7-10|Reader.size 8-10",
    ),
    "a.js": (
        "/** Doc. */\nexport const add = (a) => a;\nclass A { f = () => 1;\n  go() {} }\n"
        "A.prototype.stop = function () {};\ndescribe('maths', () => {\n  it.only(\"adds up\", async () => {});\n});\n"
        "fetch('url', () => {});\nexport default () => 1\n",
        "add 1-2|A 3-4|A.f 3-3|A.go 4-4|A.stop 5-5|maths 6-8|maths > adds up 7-7|default 10-10",
    ),
    "a.ts": (
        "interface I { a: 1 }\ntype T = 1\nfunction f(a: 1): void\nfunction f(a) {}\n"
        "abstract class C {\n  @Log()\n  m() {}\n  h = () => 1\n}\ntest.each([1])('row %s', () => {})\n",
        "I 1-1|T 2-2|f 3-3|f 4-4|C 5-9|C.m 6-7|C.h 8-8|row %s 10-10",
    ),
    "a.tsx": ("export const App = () => <p>hi</p>\n", "App 1-1"),
    "A.java": (
        "class A {\n  A() {}\n  /** Doc. */\n  @Override\n  void f(int a) {}\n  void f(String a, long b) {}\n"
        "  enum E { X }\n}\n",
        "A 1-8|A.A 2-2|A.f(int) 3-5|A.f(String, long) 6-6|A.E 7-7",
    ),
    "a.go": (
        "package a\n\n// T is.\ntype T[K any] struct {\n}\n\nfunc (t *T[K]) Run() {\n}\n\nfunc main() {}\n",
        "T 3-5|T.Run 7-8|main 10-10",
    ),
    "a.rs": (
        "/// Doc.\n#[derive(Clone)]\nstruct S<T>(T);\nimpl<T> S<T> {\n  fn new() {}\n}\n\n"
        "impl Debug for S<u8> { fn fmt() {} }\nimpl Display for S<u8> { fn fmt() {} }\n"
        "cfg_net! {\n  pub fn bind() {}\n}\n",
        "S 1-3|S 4-6|S.new 5-5|S 8-8|S.fmt(Debug) 8-8|S 9-9|S.fmt(Display) 9-9|bind 11-11",
    ),
    "a.c": (
        "#define MAX(a) a\ntypedef struct { int a; } point;\nstatic char **names(void)\n{\n#ifdef A\n  if(a) {\n#else\n"
        "  if(b) {\n#endif\n  }\n}\n\nint main(void) {\n  EACH(x) { y(); }\n}\n",
        "MAX 1-1|point 2-2|names 3-11|main 13-15",
    ),
    "a.cpp": (
        "namespace n {\ntemplate <class T>\nclass V {\n  int &at(int i) {}\n  ~V() {}\n};\nvoid V::put(int a) {\n}\n\n"
        "void V::put(char a) {}\nTEST(Suite, adds) {}\n}\n",
        "V 2-6|V.at 4-4|V.~V 5-5|V.put(int) 7-8|V.put(char) 10-10|TEST(Suite, adds) 11-11",
    ),
    "a.cs": (
        "namespace N;\nclass A {\n  [Fact]\n  void F(int a) {}\n  void F() {}\n  int P { get; }\n}\n",
        "A 2-7|A.F(int) 3-4|A.F() 5-5|A.P 6-6",
    ),
    "a.rb": (
        "module M\n  def self.f; end\n  def g\n  end\nend\nRSpec.describe M do\n  it 'works' do\n  end\nend\n",
        "M 1-5|M.f 2-2|M.g 3-4|M 6-9|M > works 7-8",
    ),
    "a.php": ("<?php\nclass A {\n  #[Pure]\n  function f() {}\n}\nfunction g() {}\n", "A 2-5|A.f 3-4|g 6-6"),
    "a.lua": (
        "local function f() end\nfunction M.g() end\nM.h = function() end\nit('works', function() end)\n",
        "f 1-1|M.g 2-2|M.h 3-3|works 4-4",
    ),
    "a.swift": (
        "struct S {\n  init() {}\n  func f(a: Int) {}\n  func f(b: String) {}\n}\n"
        "extension S {\n  var n: Int { 1 }\n}\n",
        "S 1-5|S.init 2-2|S.f(Int) 3-3|S.f(String) 4-4|S 6-8|S.n 7-7",
    ),
    "a.scala": ("object O {\n  def f(a: Int) = 1\n  def g = 2\n}\n", "O 1-4|O.f 2-2|O.g 3-3"),
    "a.kt": ("class A {\n  @Test\n  fun f() {}\n}\nfun String.g() = 1\n", "A 1-4|A.f 2-3|g 5-5"),
    "a.sh": ("f() {\n  :\n}\n\nfunction g { :; }\n", "f 1-3|g 5-5"),
}


def described(path, text):
    return "|".join(f"{each.name} {each.first_line}-{each.last_line}" for each in symbols(path, text))


@pytest.mark.parametrize("path", SAMPLES)
def test_definitions(path):
    text, expected = SAMPLES[path]
    assert described(path, text) == expected


FORMS = {
    "wrapped.tsx": (
        "const Badge = memo(props => 1);\nexport const In = React.memo(forwardRef<A, B>((p, r) => 1));\n"
        "const run = (async () => 1) as Handler;\nconst names = items.map(x => x.name);\n"
        "function App() {\n  const click = useCallback(() => 1, []);\n  const sum = useMemo(() => 1, []);\n}\n"
        "class A { static make() {} make() {} get v() { return 1 } set v(x) {} save = debounce(() => 1, 5) }\n"
        "const users = { get() {}, put() {} };\nconst posts = { get() {} };\n",
        "Badge|In|run|App|App.click|A|A.static.make|A.make|A.v|A.v|A.save|users.get|put|posts.get",
    ),
    "macros.cpp": (
        "GEO_BEGIN_NAMESPACE\nclass GEO_API Shape : public Base {\n  Q_OBJECT\n public slots:\n"
        "  GEO_CONSTEXPR Shape() {}\n  void lock() LOCKS_EXCLUDED(mutex) {}\n  operator bool() const {}\n};\n"
        'TEST_CASE("adds (up)", "[math]") {\n  SECTION("small") {}\n}\n\nTEST_CASE_METHOD(Db, "saves") {}\n',
        "Shape|Shape.Shape|Shape.lock|Shape.operator bool|adds (up)|saves",
    ),
    "macros.c": (
        "TEST_BEGIN(test_a) {\n}\nTEST_END\n\nSYSCALL_DEFINE1(close, int, fd)\n{\n}\n\nstruct PACKED s { int a; };\n",
        "TEST_BEGIN(test_a)|SYSCALL_DEFINE1(close, int, fd)|s",
    ),
    "namesakes.cpp": (
        "namespace a { int size() {} int only() {} }\nnamespace b::c { int size() {} }\n"
        "struct V { int at() const {} int at() {} };\nvoid put(int *a) {}\nvoid put(int a) {}\n"
        "#if A\nint same() { return 1; }\n#else\nint same() { return 2; }\n#endif\n",
        "a.size|only|b.c.size|V|V.at() const|V.at()|put(int *a)|put(int a)|same|same",
    ),
    "a.swift": (
        "struct S {\n  func move(to a: Int) {}\n  func move(from a: Int) {}\n  subscript(i: Int) -> Int { 1 }\n"
        "  static func == (a: S, b: S) -> Bool { true }\n  func load() {}\n  func load() async {}\n  deinit {}\n}\n",
        "S|S.move(to a: Int)|S.move(from a: Int)|S.subscript|S.==|S.load()|S.load() async|S.deinit",
    ),
    "a.rb": (
        "class D\n  def self.open?; end\n  def open?; end\n  class << self\n    def shut; end\n  end\n"
        "  def shut; end\nend\nP = Struct.new(:a) do\n  def f; end\nend\n",
        "D|D.self.open?|D.open?|D.self.shut|D.shut|P|P.f",
    ),
    "a.kt": (
        "fun String.g() = 1\nfun Int.g() = 1\nclass A {\n  companion object {\n    fun f() {}\n  }\n  fun f() {}\n"
        "  val size: Int get() = 1\n}\n",
        "String.g|Int.g|A|A.companion.f|A.f|A.size",
    ),
    "a.scala": (
        'class A { def f = 1 }\nobject A { def f = 1 }\nclass T { test("adds") { 1 } }\n',
        "A|A.f() class|A|A.f() object|T|T > adds",
    ),
    "a.cs": (
        "class B {\n  void H(params int[] a) {}\n  void H() {}\n  int this[int i] => 1;\n"
        "  void IA.M() {}\n  void IB.M() {}\n}\n",
        "B|B.H(params int[] a)|B.H()|B.this|B.IA.M|B.IB.M",
    ),
    "A.java": (
        "enum E { X { void f() {} }, Y { void f() {} } }\n"
        "class A { C one = new C() { void f() {} }; C two = new C() { void f() {} }; }\n",
        "E|E.X.f|E.Y.f|A|A.one.f|A.two.f",
    ),
    "a.go": (
        'package a\nvar h = func() {}\nfunc TestX(t *T) { t.Run("small", func(t *T) {}) }\n',
        "h|TestX|TestX > small",
    ),
    "a.php": ("<?php\nnamespace A { function f() {} }\nnamespace B { function f() {} }\n", "A.f|B.f"),
    "a.lua": (
        "local A = { f = function() end }\nlocal B = { f = function() end }\nM.join = wrap(function() end)\n",
        "A.f|B.f|M.join",
    ),
    "a.rs": ("impl S<u8> { fn f() {} }\nimpl S<u16> { fn f() {} }\n", "S|S.f() u8|S|S.f() u16"),
    "a.py": ("key = lambda a: a\ndef _(a: int): pass\ndef _(a: str): pass\n", "key|_(int)|_(str)"),
}


@pytest.mark.parametrize("path", FORMS)
def test_wrapped_definitions_are_found_and_distinct_ones_have_distinct_names(path):
    text, expected = FORMS[path]
    assert [each.name for each in symbols(path, text)] == expected.split("|")


def test_every_grammar_has_a_sample():
    assert {grammar_of(path) for path in SAMPLES} == set(GRAMMARS)


def test_a_file_without_a_grammar_has_no_symbols():
    assert symbols("notes.txt", "def f(): pass") == symbols("py", "def f(): pass") == []


def test_columns_count_code_points():
    [symbol] = symbols("a.js", "\n/* 😀 */ function größe() {}")
    assert (symbol.line, symbol.column, symbol.end_column) == (2, 17, 22)


def test_the_innermost_symbol_holds_a_line():
    found = symbols("a.py", SAMPLES["a.py"][0])
    assert [getattr(symbol_at(found, line), "name", None) for line in (1, 3, 5, 7)] == [
        *(None, "load", "load.inner", "Reader")
    ]


def test_code_in_a_string_is_no_symbol():
    assert described("a.py", 'def f():\n    return """\n\ndef g(): pass\n"""\n\ndef h(): pass\n') == "f 1-5|h 7-7"


@pytest.mark.parametrize(("path", "line"), [("a.py", "(\n"), ("a.rb", "a.\n")])
def test_degenerate_source_has_no_symbols(path, line):
    assert symbols(path, "def f():\n  pass\n" + line * 20_000) == []


def test_a_large_file_is_read_whole():
    text = "".join(f"it('größe 😀 {number}', () => {{}});\n" for number in range(3000))
    assert [each.name for each in symbols("a.js", text)] == [f"größe 😀 {number}" for number in range(3000)]


@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 200), st.integers(0, 30), st.text(max_size=5))
def test_broken_code_gives_symbols_within_the_text(path, start, length, inserted):
    text = SAMPLES[path][0]
    text = text[:start] + inserted + text[start + length :]
    for symbol in outline(grammar_of(path), text).symbols:
        assert symbol.name
        assert 1 <= symbol.first_line <= symbol.line <= symbol.last_line <= text.count("\n") + 1
