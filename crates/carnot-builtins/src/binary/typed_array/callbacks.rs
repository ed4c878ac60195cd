//! The methods that call back for each element. They are JavaScript, so that a compiler can inline the
//! loop and its callback into the caller. Their globals are listed in [`crate::private`].

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.every>
pub(super) const EVERY: &str = "every(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.every');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        const value = this[index];
        if (!(thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this)))
            return false;
    }
    return true;
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.filter>
pub(super) const FILTER: &str = "filter(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.filter');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    const kept = [];
    let count = 0;
    for (let index = 0; index < length; index++) {
        const value = this[index];
        if (thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this))
            defineElement(kept, count++, value);
    }
    const result = typedSpeciesCreate(this, count);
    for (let index = 0; index < count; index++) result[index] = kept[index];
    return result;
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.find>
pub(super) const FIND: &str = "find(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.find');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        const value = this[index];
        if (thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this))
            return value;
    }
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findindex>
pub(super) const FIND_INDEX: &str = "findIndex(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.findIndex');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        const value = this[index];
        if (thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this))
            return index;
    }
    return -1;
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlast>
pub(super) const FIND_LAST: &str = "findLast(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.findLast');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = length - 1; index >= 0; index--) {
        const value = this[index];
        if (thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this))
            return value;
    }
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlastindex>
pub(super) const FIND_LAST_INDEX: &str = "findLastIndex(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.findLastIndex');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = length - 1; index >= 0; index--) {
        const value = this[index];
        if (thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this))
            return index;
    }
    return -1;
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.foreach>
pub(super) const FOR_EACH: &str = "forEach(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.forEach');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        const value = this[index];
        if (thisArg === undefined) callback(value, index, this);
        else call(callback, thisArg, value, index, this);
    }
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.map>
pub(super) const MAP: &str = "map(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.map');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    const result = typedSpeciesCreate(this, length);
    for (let index = 0; index < length; index++) {
        const value = this[index];
        result[index] =
            thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this);
    }
    return result;
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduce>
pub(super) const REDUCE: &str = "reduce(callback, accumulator = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.reduce');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    const hasInitial = arguments.length > 1;
    if (length === 0 && !hasInitial) throwEmptyReduce();
    if (!hasInitial) accumulator = this[0];
    for (let index = hasInitial ? 0 : 1; index < length; index++)
        accumulator = callback(accumulator, this[index], index, this);
    return accumulator;
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduceright>
pub(super) const REDUCE_RIGHT: &str = "reduceRight(callback, accumulator = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.reduceRight');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    const hasInitial = arguments.length > 1;
    if (length === 0 && !hasInitial) throwEmptyReduce();
    if (!hasInitial) accumulator = this[length - 1];
    for (let index = length - (hasInitial ? 1 : 2); index >= 0; index--)
        accumulator = callback(accumulator, this[index], index, this);
    return accumulator;
}";

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.some>
pub(super) const SOME: &str = "some(callback, thisArg = undefined) {
    const length = typedLengthOf(this, '%TypedArray%.prototype.some');
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        const value = this[index];
        if (thisArg === undefined ? callback(value, index, this) : call(callback, thisArg, value, index, this))
            return true;
    }
    return false;
}";
