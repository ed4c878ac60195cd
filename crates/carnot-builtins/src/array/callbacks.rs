//! The methods that call back for each element. They are JavaScript, so that a compiler can inline the
//! loop and its callback into the caller. Their globals are listed in [`crate::private`].

/// <https://tc39.es/ecma262/#sec-array.prototype.every>
pub(super) const EVERY: &str = "every(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.every'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        if (!(index in object)) continue;
        const value = object[index];
        if (!(thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object)))
            return false;
    }
    return true;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.filter>
pub(super) const FILTER: &str = "filter(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.filter'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    const result = speciesCreate(object, 0);
    let count = 0;
    for (let index = 0; index < length; index++) {
        if (!(index in object)) continue;
        const value = object[index];
        if (thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object))
            defineElement(result, count++, value);
    }
    return result;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.find>
pub(super) const FIND: &str = "find(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.find'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        const value = object[index];
        if (thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object))
            return value;
    }
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.findindex>
pub(super) const FIND_INDEX: &str = "findIndex(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.findIndex'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        const value = object[index];
        if (thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object))
            return index;
    }
    return -1;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.findlast>
pub(super) const FIND_LAST: &str = "findLast(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.findLast'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = length - 1; index >= 0; index--) {
        const value = object[index];
        if (thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object))
            return value;
    }
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.findlastindex>
pub(super) const FIND_LAST_INDEX: &str = "findLastIndex(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.findLastIndex'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = length - 1; index >= 0; index--) {
        const value = object[index];
        if (thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object))
            return index;
    }
    return -1;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.flatmap>
pub(super) const FLAT_MAP: &str = "flatMap(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.flatMap'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    const result = speciesCreate(object, 0);
    let count = 0;
    for (let index = 0; index < length; index++) {
        if (!(index in object)) continue;
        const value = object[index];
        const mapped =
            thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object);
        if (!isArray(mapped)) {
            defineElement(result, count++, mapped);
            continue;
        }
        for (let inner = 0, end = lengthOf(mapped); inner < end; inner++) {
            if (inner in mapped) defineElement(result, count++, mapped[inner]);
        }
    }
    return result;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.foreach>
pub(super) const FOR_EACH: &str = "forEach(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.forEach'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        if (!(index in object)) continue;
        const value = object[index];
        thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object);
    }
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.map>
pub(super) const MAP: &str = "map(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.map'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    const result = speciesCreate(object, length);
    for (let index = 0; index < length; index++) {
        if (!(index in object)) continue;
        const value = object[index];
        const mapped =
            thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object);
        defineElement(result, index, mapped);
    }
    return result;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.reduce>
pub(super) const REDUCE: &str = "reduce(callback) {
    const object = toObject(this, 'Array.prototype.reduce'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    let index = 0, accumulator;
    if (arguments.length > 1) {
        accumulator = arguments[1];
    } else {
        while (index < length && !(index in object)) index++;
        if (index >= length) throwEmptyReduce();
        accumulator = object[index++];
    }
    for (; index < length; index++) {
        if (index in object) accumulator = callback(accumulator, object[index], index, object);
    }
    return accumulator;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.reduceright>
pub(super) const REDUCE_RIGHT: &str = "reduceRight(callback) {
    const object = toObject(this, 'Array.prototype.reduceRight'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    let index = length - 1, accumulator;
    if (arguments.length > 1) {
        accumulator = arguments[1];
    } else {
        while (index >= 0 && !(index in object)) index--;
        if (index < 0) throwEmptyReduce();
        accumulator = object[index--];
    }
    for (; index >= 0; index--) {
        if (index in object) accumulator = callback(accumulator, object[index], index, object);
    }
    return accumulator;
}";

/// <https://tc39.es/ecma262/#sec-array.prototype.some>
pub(super) const SOME: &str = "some(callback, thisArg = undefined) {
    const object = toObject(this, 'Array.prototype.some'), length = lengthOf(object);
    if (typeof callback !== 'function') throwNotAFunction(callback);
    for (let index = 0; index < length; index++) {
        if (!(index in object)) continue;
        const value = object[index];
        if (thisArg === undefined ? callback(value, index, object) : call(callback, thisArg, value, index, object))
            return true;
    }
    return false;
}";

/// <https://tc39.es/ecma262/#sec-array.fromasync>. A built-in is no async function itself.
pub(super) const FROM_ASYNC: &str = "fromAsync(items, mapper = undefined, thisArg = undefined) {
    return (async () => {
        if (mapper !== undefined && typeof mapper !== 'function') throwNotAFunction(mapper);
        const Result = isConstructor(this) ? this : Array;
        let key = asyncIteratorSymbol, method = getMethod(items, key), index = 0, result;
        if (method === undefined) method = getMethod(items, key = iteratorSymbol);
        if (method !== undefined) {
            result = new Result();
            for await (const value of { __proto__: null, [key]: () => call(method, items) }) {
                defineElement(result, index, mapper === undefined ? value : await call(mapper, thisArg, value, index));
                index++;
            }
        } else {
            const object = toObject(items, 'Array.fromAsync'), length = lengthOf(object);
            for (result = new Result(length); index < length; index++) {
                const value = await object[index];
                defineElement(result, index, mapper === undefined ? value : await call(mapper, thisArg, value, index));
            }
        }
        result.length = index;
        return result;
    })();
}";
