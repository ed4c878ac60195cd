//! The messages of standard errors. Those of the namespace's own classes mostly come from Wasmtime.

carnot_vm::messages! {
    ARGUMENT_COUNT: Type = "% needs % arguments";
    BAD_ENUMERATION: Type = "% is not a valid value for '%'";
    BAD_INTEGER: Type = "'%' must be an integer from 0 to %";
    CANNOT_CROSS: Type = "A value of type % cannot pass between JavaScript and WebAssembly";
    CANNOT_GROW: Range = "Cannot grow the % by %: that exceeds its maximum or the memory limit";
    IMMUTABLE_GLOBAL: Type = "Cannot set the value of an immutable global";
    IMPORT_MODULE: Type = "Import #% \"%\": module is not an object or function";
    INDEX_OUT_OF_RANGE: Range = "Index % is out of range for a length of %";
    JAVASCRIPT_TAG: Type = "An exception cannot be made with WebAssembly.JSTag";
    MAXIMUM_BELOW_INITIAL: Range = "'maximum' is less than 'initial'";
    NOT_A: Type = "% is not a %";
    NO_DEFAULT: Type = "The type % has no default value";
    NO_RESOURCES: Range = "WebAssembly is out of memory: %";
    SHARED_MEMORY: Type = "Shared WebAssembly memory is not supported";
    TOO_COSTLY: Range = "Compiling the module would take about % MB, which exceeds the memory limit";
    TOO_LARGE: Range = "The size of a % is at most %";
    VALUE_COUNT: Type = "Expected % values, but got %";
    WRONG_REFERENCE: Type = "% is not a value of type %";
    WRONG_TAG: Type = "The exception has a different tag";
}
