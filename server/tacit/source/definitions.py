"""What counts as a definition in each grammar, as tree-sitter queries.

A pattern captures the definition as @function, @class (any named container) or @test, and its @name. It may add the
@owner that a method names, and the @signature that tells overloads apart. A @value must turn out to hold a function.
A @scope, such as a namespace, is no symbol: its @name only tells apart definitions that would otherwise share theirs.
"""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from tacit.source.languages import language


def _named(kind: str, nodes: str, rest: str = "") -> str:
    return "".join(f"({node} name: (_) @name {rest}) @{kind}\n" for node in nodes.split())


_SIGNATURE = "parameters: (_) @signature"
_LAMBDA = "[(arrow_function) (function_expression) (generator_function)]"
_WRAPPED = "[(call_expression) (parenthesized_expression)] @value"
_TEST_WORDS = '"it" "test" "describe" "context" "suite" "specify" "bench"'
_SCRIPT = f"""
    {_named("function", "function_declaration generator_function_declaration method_definition")}
    {_named("class", "class_declaration")}
    (variable_declarator name: (identifier) @name value: {_LAMBDA}) @function
    (variable_declarator name: (identifier) @name value: (class)) @class
    (assignment_expression left: [(identifier) (member_expression)] @name right: {_LAMBDA}) @function
    (pair key: [(property_identifier) (string)] @name value: {_LAMBDA}) @function
    (export_statement "default" @name value: {_LAMBDA}) @function
    (return_statement (function_expression name: (_) @name) @function)
    (export_statement "default" @name value: (class)) @class
    (export_statement "default" @name value: {_WRAPPED}) @function
    (variable_declarator name: (identifier) @name value: {_WRAPPED}) @function
    (assignment_expression left: (member_expression) @name right: {_WRAPPED}) @function
    (assignment_expression left: (member_expression) @name right: (class)) @class
    (variable_declarator name: (identifier) @name value: [(object) (call_expression) (new_expression)]) @scope
    (assignment_expression left: (_) @name right: [(object) (call_expression)]) @scope
    (pair key: (property_identifier) @name value: [(object) (call_expression)]) @scope
    (method_definition "static" @name) @scope
    (call_expression
      function: [(identifier) @call
                 (member_expression object: (identifier) @call)
                 (call_expression function: (member_expression object: (identifier) @call))]
      arguments: (arguments . [(string) (template_string)] @name {_LAMBDA})
      (#any-of? @call {_TEST_WORDS})) @test
"""
_TYPESCRIPT = f"""{_SCRIPT}
    {_named("function", "function_signature abstract_method_signature")}
    {_named("class", "abstract_class_declaration interface_declaration enum_declaration type_alias_declaration")}
    {_named("class", "internal_module module")}
    (public_field_definition name: (_) @name value: {_LAMBDA}) @function
    (public_field_definition name: (_) @name value: {_WRAPPED}) @function
    (variable_declarator name: (identifier) @name value: [(as_expression) (satisfies_expression)] @value) @function
    (variable_declarator name: (identifier) @name value: [(as_expression) (satisfies_expression)]) @scope
"""
_C = f"""
    (function_definition declarator: (_) @declarator) @function
    {_named("class", "struct_specifier union_specifier enum_specifier", "body: (_)")}
    (type_definition type: (_ !name body: (_)) declarator: (type_identifier) @name) @class
    {_named("function", "preproc_function_def")}
"""
_QUERIES = {
    "bash": _named("function", "function_definition"),
    "c": _C,
    "c_sharp": _named("class", "class_declaration struct_declaration interface_declaration enum_declaration")
    + _named("class", "record_declaration delegate_declaration")
    + _named("scope", "namespace_declaration")
    + _named("function", "method_declaration constructor_declaration local_function_statement", _SIGNATURE)
    + _named("function", "property_declaration event_declaration")
    + f"""
    (operator_declaration operator: _ @name {_SIGNATURE}) @function
    (conversion_operator_declaration "operator" @name {_SIGNATURE}) @function
    (indexer_declaration "this" @name {_SIGNATURE}) @function
    (destructor_declaration "~" @name) @function
    (method_declaration (explicit_interface_specifier (_) @name)) @scope
    """,
    "cpp": _C
    + _named("class", "class_specifier", "body: (_)")
    + _named("class", "concept_definition")
    + _named("scope", "namespace_definition")
    + """
    (translation_unit (declaration declarator: (_ declarator: (_) @name value: (lambda_expression))) @function)
    """,
    "go": _named("function", "function_declaration")
    + _named("class", "type_spec type_alias")
    + "(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name)"
    + """ @function
    (var_spec name: (_) @name value: (expression_list . (func_literal))) @function
    (call_expression function: (selector_expression field: (_) @call)
      arguments: (argument_list . (interpreted_string_literal) @name . (func_literal)) (#eq? @call "Run")) @test
    """,
    "java": _named("class", "class_declaration interface_declaration enum_declaration record_declaration")
    + _named("class", "annotation_type_declaration")
    + _named("function", "method_declaration constructor_declaration", _SIGNATURE)
    + _named("function", "compact_constructor_declaration annotation_type_element_declaration")
    + _named("scope", "enum_constant", "body: (_)")
    + _named("scope", "variable_declarator", "value: [(object_creation_expression) (method_invocation)]")
    + "(field_declaration declarator: (_ name: (_) @name value: (lambda_expression))) @function",
    "javascript": f"{_SCRIPT} (field_definition property: (_) @name value: [{_LAMBDA} {_WRAPPED}]) @function",
    "kotlin": _named("class", "class_declaration object_declaration")
    + _named("function", "function_declaration", "(function_value_parameters) @signature")
    + """
    (secondary_constructor "constructor" @name (function_value_parameters) @signature) @function
    (anonymous_initializer "init" @name) @function
    (property_declaration (variable_declaration (identifier) @name) [(getter) (setter) (lambda_literal)]) @function
    (property_declaration (variable_declaration (identifier) @name)) @scope
    (function_declaration [(user_type) (nullable_type)] @name name: (_)) @scope
    (companion_object "companion" @name) @scope
    (enum_entry (identifier) @name (class_body)) @scope
    """,
    "lua": _named("function", "function_declaration")
    + """
    (assignment_statement (variable_list . name: (_) @name) (expression_list . value: (function_definition))) @function
    (assignment_statement (variable_list . name: (_) @name) (expression_list . value: (function_call) @value)) @function
    (assignment_statement (variable_list . name: (_) @name) (expression_list . value: (table_constructor))) @scope
    (field name: [(identifier) (string)] @name value: (function_definition)) @function
    (field name: (identifier) @name value: (table_constructor)) @scope
    """
    + f"""(function_call name: (identifier) @call arguments: (arguments . (string) @name (function_definition))
           (#any-of? @call {_TEST_WORDS})) @test""",
    "php": _named("class", "class_declaration interface_declaration trait_declaration enum_declaration")
    + _named("function", "function_definition method_declaration")
    + _named("scope", "namespace_definition", "body: (_)")
    + f"""
    (assignment_expression left: (variable_name) @name right: [(anonymous_function) (arrow_function)]) @function
    (function_call_expression function: (name) @call
      arguments: (arguments . (argument [(string) (encapsed_string)] @name)
                              (argument [(anonymous_function) (arrow_function)]))
      (#any-of? @call {_TEST_WORDS})) @test
    """,
    "python": _named("class", "class_definition")
    + _named("function", "function_definition", '(#not-eq? @name "_")')
    # The variants of a `singledispatch` function.
    + _named("function", "function_definition", f'{_SIGNATURE} (#eq? @name "_")')
    + "(assignment left: (identifier) @name right: (lambda)) @function",
    "ruby": _named("class", "class module")
    + _named("function", "method singleton_method")
    + """
    (singleton_method object: (_) @name) @scope
    (singleton_class value: (_) @name) @scope
    (assignment left: (constant) @name right: (call receiver: (constant) @call block: (_))
      (#any-of? @call "Struct" "Class" "Module" "Data")) @class
    (call method: (identifier) @call arguments: (argument_list . (simple_symbol) @name) block: (_)
      (#any-of? @call "define_method" "task")) @function
    """
    + f"""(call method: (identifier) @call arguments: (argument_list . [(string) (constant) (scope_resolution)] @name)
           block: (_) (#any-of? @call {_TEST_WORDS})) @test""",
    "rust": _named("class", "struct_item enum_item union_item trait_item")
    + "(source_file (type_item name: (_) @name) @class)"
    + _named("class", "mod_item", "body: (_)")
    + _named("function", "function_item function_signature_item macro_definition")
    + "(impl_item trait: (_)? @signature type: (_) @name) @class",
    "scala": _named("class", "class_definition object_definition trait_definition enum_definition")
    + _named("class", "package_object given_definition")
    + _named("function", "function_definition function_declaration", "parameters: (parameters)? @signature")
    + f"""
    (val_definition pattern: (identifier) @name value: (lambda_expression)) @function
    (val_definition pattern: (identifier) @name) @scope
    (given_definition !name return_type: (_) @name) @scope
    (extension_definition parameters: (parameters . (parameter type: (_) @name))) @scope
    (call_expression function: (call_expression function: (identifier) @call arguments: (arguments . (string) @name))
      arguments: (block) (#any-of? @call {_TEST_WORDS})) @test
    (infix_expression left: [(string) @name (infix_expression right: (string) @name)] operator: (identifier) @call
      right: (block) (#any-of? @call "in" "should" "when" "must")) @test
    """,
    "swift": _named("class", "class_declaration protocol_declaration")
    + """
    ([(function_declaration "func" . _ @name)
      (protocol_function_declaration "func" . _ @name)
      (subscript_declaration "subscript" @name)
      (deinit_declaration "deinit" @name)
      (init_declaration "init" @name)] @function @signature)
    (property_declaration name: (_) @name computed_value: (_)) @function
    (property_declaration name: (_) @name (willset_didset_block)) @function
    """,
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
}


_KINDS = ("function", "class", "test", "scope")
_MINIFIED_COLUMN = 500
_FUNCTIONS = {"arrow_function", "function_expression", "generator_function", "function_definition"}
_TOP_LEVEL = {"program", "chunk", "export_statement", "class_body"}
_WRAPPER = re.compile(rb"(?:useCallback|useEffectEvent|[mM]emo(?:ize)?(?<!useMemo)|forwardRef|debounce|throttle|wrap)$")
_COMPUTES_A_VALUE = re.compile(
    rb"(?:[.:](?:(?:flatM|m)ap|filter|reduce|find\w*|some|every|sort|from|replace\w*|g?sub|then|catch|listen|on)"
    rb"|^set(?:Timeout|Interval)|pcall)$"
)


def definitions(grammar: str, root: Node) -> Iterator[tuple[str, dict[str, Node]]]:
    """Each one's kind and captures."""
    for _, captures in QueryCursor(_query(grammar)).matches(root):
        nodes = {label: captured[0] for label, captured in captures.items()}
        kind = next(kind for kind in _KINDS if kind in nodes)
        if "declarator" in nodes:
            nodes |= _declared(nodes["declarator"])
        if "value" in nodes and not _holds_function(nodes["value"], _is_top_level(nodes[kind])):
            continue
        name = nodes.get("name")
        if name and name.end_byte > name.start_byte and name.start_point[1] < _MINIFIED_COLUMN:
            yield kind, nodes


@cache
def _query(grammar: str) -> Query:
    return Query(language(grammar), _QUERIES[grammar])


def _is_top_level(node: Node) -> bool:
    parent = node.parent
    return parent is not None and any(one and one.type in _TOP_LEVEL for one in (parent, parent.parent))


def _holds_function(value: Node, top_level: bool, depth: int = 4) -> bool:
    """As `memo(props => …)` does. Inside a function, most calls that take one are no such wrapper."""
    inside = value.named_children[:1]
    if arguments := value.child_by_field_name("arguments"):
        callee = inside[0].text or b""
        inside = arguments.named_children
        if _COMPUTES_A_VALUE.search(callee[-20:]) or not (top_level or _WRAPPER.search(callee[-20:])):
            return False
    elif value.type not in ("parenthesized_expression", "as_expression", "satisfies_expression"):
        return value.type in _FUNCTIONS
    return depth > 0 and any(_holds_function(node, top_level, depth - 1) for node in inside)


def _declared(declarator: Node) -> dict[str, Node]:
    """The name and parameters in a C declarator, under any pointers. None in what a macro made look like one."""
    parameters = None
    node: Node | None = declarator
    while node and node.type.endswith("_declarator"):
        parameters = node.child_by_field_name("parameters") or parameters
        node = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
    if node and "operator_cast" in (node.type, (node.child_by_field_name("name") or node).type):
        return {"name": node, "cast": node}
    if not (node and parameters) or node.text in (b"if", b"for", b"while", b"switch"):
        return {}
    return {"name": node, "signature": parameters}
