//! The error messages.

carnot_vm::messages! {
    BAD_ARGUMENT: Range = "Invalid %: %";
    BAD_DURATION: Range = "Invalid duration: %";
    BAD_LIST_ITEM: Type = "Iterable yielded % which is not a string";
    BAD_LOCALE: Range = "Incorrect locale information provided: %";
    BAD_LOCALE_TYPE: Type = "A locale must be a string or an object, not %";
    BAD_OPTION: Range = "Value % out of range for option %";
    BAD_TIME: Range = "Invalid time value";
    BAD_TIME_ZONE: Range = "Invalid time zone specified: %";
    CALLED_ON_NULLISH: Type = "String.prototype.% called on null or undefined";
    CONFLICTING_OPTIONS: Type = "Option % cannot be used with %";
    MISSING: Type = "% is required";
    NOT_A_DURATION: Type = "% is not a duration";
    TOO_MANY_DIGITS: Range = "Cannot format a number of more than % digits";
    TOO_MANY_MARKS: Range = "Cannot change the case of Greek with more than % combining marks in a row";
}
