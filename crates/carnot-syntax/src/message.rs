//! The text of every early error. A `%` stands for a name or token.

macro_rules! messages {
    ($($name:ident = $text:literal;)*) => { $(pub(crate) const $name: &str = $text;)* };
}

messages! {
    INVALID_TOKEN = "Invalid or unexpected token";
    UNEXPECTED_END = "Unexpected end of input";
    UNEXPECTED_TOKEN = "Unexpected token '%'";
    UNEXPECTED_IDENTIFIER = "Unexpected identifier '%'";
    UNEXPECTED_NUMBER = "Unexpected number";
    UNEXPECTED_STRING = "Unexpected string";
    UNEXPECTED_TEMPLATE = "Unexpected template string";
    UNEXPECTED_RESERVED = "Unexpected reserved word";
    UNEXPECTED_STRICT_RESERVED = "Unexpected strict mode reserved word";
    ESCAPED_KEYWORD = "Keyword must not contain escaped characters";

    INVALID_HEX_ESCAPE = "Invalid hexadecimal escape sequence";
    INVALID_UNICODE_ESCAPE = "Invalid Unicode escape sequence";
    UNDEFINED_CODE_POINT = "Undefined Unicode code-point";
    SEPARATOR_AFTER_ZERO = "Numeric separator can not be used after leading 0";
    DOUBLE_SEPARATOR = "Only one underscore is allowed as numeric separator";
    TRAILING_SEPARATOR = "Numeric separators are not allowed at the end of numeric literals";
    STRICT_OCTAL = "Octal literals are not allowed in strict mode.";
    STRICT_LEADING_ZERO = "Decimals with leading zeros are not allowed in strict mode.";
    STRICT_OCTAL_ESCAPE = "Octal escape sequences are not allowed in strict mode.";
    STRICT_8_OR_9 = "\\8 and \\9 are not allowed in strict mode.";
    TEMPLATE_OCTAL_ESCAPE = "Octal escape sequences are not allowed in template strings";
    TEMPLATE_8_OR_9 = "\\8 and \\9 are not allowed in template strings.";
    UNTERMINATED_REGEXP = "Invalid regular expression: missing /";
    UNTERMINATED_SUBSTITUTION = "Missing } in template expression";
    UNTERMINATED_ARGUMENTS = "missing ) after argument list";

    STRICT_EVAL_OR_ARGUMENTS = "Unexpected eval or arguments in strict mode";
    STRICT_DELETE = "Delete of an unqualified identifier in strict mode.";
    STRICT_WITH = "Strict mode code may not include a with statement";
    STRICT_FUNCTION = "In strict mode code, functions can only be declared at top level or inside a block.";
    SLOPPY_FUNCTION = "In non-strict mode code, functions can only be declared at top level, inside a block, \
        or as the body of an if statement.";
    GENERATOR_IN_STATEMENT = "Generators can only be declared at the top level or inside a block.";
    ASYNC_FUNCTION_IN_STATEMENT = "Async functions can only be declared at the top level or inside a block.";
    LEXICAL_IN_STATEMENT = "Lexical declaration cannot appear in a single-statement context";
    USE_STRICT_WITH_PARAMETERS = "Illegal 'use strict' directive in function with non-simple parameter list";

    INVALID_ASSIGNMENT_TARGET = "Invalid left-hand side in assignment";
    INVALID_PREFIX_TARGET = "Invalid left-hand side expression in prefix operation";
    INVALID_POSTFIX_TARGET = "Invalid left-hand side expression in postfix operation";
    INVALID_LOOP_TARGET = "Invalid left-hand side in for-loop";
    INVALID_PATTERN_TARGET = "Invalid destructuring assignment target";
    SHORTHAND_INITIALIZER = "Invalid shorthand property initializer";
    DUPLICATE_PROTO = "Duplicate __proto__ fields are not allowed in object literals";
    ELEMENT_AFTER_REST = "Rest element must be last element";
    INVALID_REST_BINDING = "`...` must be followed by an identifier in declaration contexts";
    INVALID_REST_TARGET = "`...` must be followed by an assignable reference in assignment contexts";
    UNARY_BEFORE_EXPONENT = "Unary operator used immediately before exponentiation expression. \
        Parenthesis must be used to disambiguate operator precedence";
    OPTIONAL_TEMPLATE = "Invalid tagged template on optional chain";
    OPTIONAL_NEW = "Invalid optional chain from new expression";
    UNEXPECTED_SUPER = "'super' keyword unexpected here";
    UNEXPECTED_NEW_TARGET = "new.target expression is not allowed here";
    AWAIT_OUTSIDE_ASYNC = "await is only valid in async functions and the top level bodies of modules";

    MALFORMED_ARROW = "Malformed arrow function parameter list";
    DUPLICATE_PARAMETER = "Duplicate parameter name not allowed in this context";
    PARAMETER_AFTER_REST = "Rest parameter must be last formal parameter";
    REST_INITIALIZER = "Rest parameter may not have a default initializer";
    YIELD_IN_PARAMETER = "Yield expression not allowed in formal parameter";
    AWAIT_IN_PARAMETER = "Illegal await-expression in formal parameters of an async function";
    GETTER_ARITY = "Getter must not have any formal parameters.";
    SETTER_ARITY = "Setter must have exactly one formal parameter.";
    SETTER_REST = "Setter function argument must not be a rest parameter";
    MISSING_FUNCTION_NAME = "Function statements require a function name";
    PARAMETERS_END_EARLY = "Arg string terminates parameters early";

    DUPLICATE_CONSTRUCTOR = "A class may only have one constructor";
    SPECIAL_CONSTRUCTOR = "Class constructor may not be %";
    CONSTRUCTOR_FIELD = "Classes may not have a field named 'constructor'";
    STATIC_PROTOTYPE = "Classes may not have a static property named 'prototype'";
    ARGUMENTS_IN_INITIALIZER = "'arguments' is not allowed in class field initializer or static initialization block";
    UNDECLARED_PRIVATE_NAME = "Private field '%' must be declared in an enclosing class";
    UNEXPECTED_PRIVATE_NAME = "Unexpected private field";
    DELETE_PRIVATE = "Private fields can not be deleted";

    REDECLARATION = "Identifier '%' has already been declared";
    LET_AS_LEXICAL_NAME = "let is disallowed as a lexically bound name";
    MISSING_INITIALIZER = "Missing initializer in % declaration";
    LOOP_INITIALIZER = "% loop variable declaration may not have an initializer.";
    LOOP_BINDINGS = "Invalid left-hand side in % loop: Must have a single binding.";
    FOR_OF_LET = "The left-hand side of a for-of loop may not start with 'let'.";
    FOR_OF_ASYNC = "The left-hand side of a for-of loop may not be 'async'.";
    USING_IN_FOR_IN = "Invalid 'using' in for-in loop";
    MISPLACED_USING = "Using declarations are not allowed at the top level of a script or directly in a switch case";
    ILLEGAL_BREAK = "Illegal break statement";
    ILLEGAL_CONTINUE = "Illegal continue statement: no surrounding iteration statement";
    CONTINUE_TO_NON_LOOP = "Illegal continue statement: '%' does not denote an iteration statement";
    ILLEGAL_RETURN = "Illegal return statement";
    UNDEFINED_LABEL = "Undefined label '%'";
    DUPLICATE_LABEL = "Label '%' has already been declared";
    NEWLINE_AFTER_THROW = "Illegal newline after throw";
    DUPLICATE_DEFAULT = "More than one default clause in switch statement";
    MISSING_HANDLER = "Missing catch or finally after try";

    IMPORT_OUTSIDE_MODULE = "Cannot use import statement outside a module";
    IMPORT_META_OUTSIDE_MODULE = "Cannot use 'import.meta' outside a module";
    NEW_IMPORT = "Cannot use new with import";
    MISSING_SPECIFIER = "import() requires a specifier";
    DUPLICATE_EXPORT = "Duplicate export of '%'";
    UNDEFINED_EXPORT = "Export '%' is not defined in module";
    MALFORMED_EXPORT_NAME = "Invalid module export name: contains unpaired surrogate";
    STRING_EXPORT_WITHOUT_FROM = "Invalid module export name without 'from' clause";
    DUPLICATE_ATTRIBUTE = "Import assertion has duplicate key '%'";
}
