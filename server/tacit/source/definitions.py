"""What counts as a definition in each grammar, as tree-sitter queries.

A pattern captures the definition as @function, @class (any named container) or @test, and its @name. It may add the
@owner that a method names, and the @signature that tells overloads apart.
"""

from functools import cache

from tree_sitter import Query

from tacit.source.languages import language


def _named(kind: str, nodes: str, rest: str = "") -> str:
    return "".join(f"({node} name: (_) @name {rest}) @{kind}\n" for node in nodes.split())


_SIGNATURE = "parameters: (_) @signature"
_LAMBDA = "[(arrow_function) (function_expression) (generator_function)]"
_TEST_WORDS = '"it" "test" "describe" "context" "suite" "specify" "bench"'
_SCRIPT = f"""
    {_named("function", "function_declaration generator_function_declaration method_definition")}
    {_named("class", "class_declaration")}
    (variable_declarator name: (identifier) @name value: {_LAMBDA}) @function
    (variable_declarator name: (identifier) @name value: (class)) @class
    (assignment_expression left: [(identifier) (member_expression)] @name right: {_LAMBDA}) @function
    (pair key: [(property_identifier) (string)] @name value: {_LAMBDA}) @function
    (export_statement "default" @name value: {_LAMBDA}) @function
    (call_expression
      function: [(identifier) @call
                 (member_expression object: (identifier) @call)
                 (call_expression function: (member_expression object: (identifier) @call))]
      arguments: (arguments . [(string) (template_string)] @name {_LAMBDA})
      (#any-of? @call {_TEST_WORDS})) @test
"""
_TYPESCRIPT = f"""{_SCRIPT}
    {_named("function", "function_signature")}
    {_named("class", "abstract_class_declaration interface_declaration enum_declaration type_alias_declaration")}
    {_named("class", "internal_module")}
    (public_field_definition name: (_) @name value: {_LAMBDA}) @function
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
    + _named("class", "record_declaration")
    + _named("function", "method_declaration constructor_declaration local_function_statement", _SIGNATURE)
    + _named("function", "property_declaration destructor_declaration")
    + f"(operator_declaration operator: _ @name {_SIGNATURE}) @function",
    "cpp": _C + _named("class", "class_specifier", "body: (_)"),
    "go": _named("function", "function_declaration")
    + _named("class", "type_spec")
    + "(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name)"
    + " @function",
    "java": _named("class", "class_declaration interface_declaration enum_declaration record_declaration")
    + _named("class", "annotation_type_declaration")
    + _named("function", "method_declaration constructor_declaration", _SIGNATURE),
    "javascript": f"{_SCRIPT} (field_definition property: (_) @name value: {_LAMBDA}) @function",
    "kotlin": _named("class", "class_declaration object_declaration")
    + _named("function", "function_declaration", "(function_value_parameters) @signature")
    + '(secondary_constructor "constructor" @name (function_value_parameters) @signature) @function',
    "lua": _named("function", "function_declaration")
    + """
    (assignment_statement (variable_list . name: (_) @name) (expression_list . value: (function_definition))) @function
    (field name: (identifier) @name value: (function_definition)) @function
    """
    + f"""(function_call name: (identifier) @call arguments: (arguments . (string) @name (function_definition))
           (#any-of? @call {_TEST_WORDS})) @test""",
    "php": _named("class", "class_declaration interface_declaration trait_declaration enum_declaration")
    + _named("function", "function_definition method_declaration"),
    "python": _named("class", "class_definition") + _named("function", "function_definition"),
    "ruby": _named("class", "class module")
    + _named("function", "method singleton_method")
    + f"""(call method: (identifier) @call arguments: (argument_list . [(string) (constant) (scope_resolution)] @name)
           block: (_) (#any-of? @call {_TEST_WORDS})) @test""",
    "rust": _named("class", "struct_item enum_item union_item trait_item")
    + _named("class", "mod_item", "body: (_)")
    + _named("function", "function_item function_signature_item macro_definition")
    + "(impl_item trait: (_)? @signature type: (_) @name) @class",
    "scala": _named("class", "class_definition object_definition trait_definition enum_definition")
    + _named("function", "function_definition function_declaration", "parameters: (parameters)? @signature"),
    "swift": _named("class", "class_declaration protocol_declaration")
    + """
    ([(function_declaration name: (simple_identifier) @name)
      (protocol_function_declaration name: (simple_identifier) @name)
      (init_declaration "init" @name)] @function @signature)
    (property_declaration name: (_) @name computed_value: (_)) @function
    """,
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
}


@cache
def definition_query(grammar: str) -> Query:
    return Query(language(grammar), _QUERIES[grammar])
