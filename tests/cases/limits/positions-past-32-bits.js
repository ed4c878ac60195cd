// A position or size of 2^32 and more is out of bounds, and is not taken modulo 2^32.
const far = 2 ** 32;

for (const position of [far, far + 1, -far, 1 - far, 2 * far]) {
  same("abc".at(position), undefined, "at");
  same("abc".charAt(position), "", "charAt");
  same("abc".charCodeAt(position), NaN, "charCodeAt");
  same("abc".codePointAt(position), undefined, "codePointAt");
}

const bytes = new Uint8Array([1, 2, 1, 2]);
same(bytes.lastIndexOf(1, far), 2, "lastIndexOf");
same(bytes[far], undefined, "element");
throws(RangeError, () => bytes.set([1], far));
throws(RangeError, () => bytes.set([1], far - 1));
throws(RangeError, () => bytes.set({ length: far + 1 }));
throws(RangeError, () => new Uint8Array({ length: 2 ** 40 + 1 }));
throws(RangeError, () => new Uint8Array(bytes.buffer, far));
throws(RangeError, () => new Uint32Array(bytes.buffer, 0, far / 4 + 1));
throws(RangeError, () => new ArrayBuffer(2 ** 40 + 1));
throws(RangeError, () => new DataView(bytes.buffer).getUint8(far));
throws(RangeError, () => new DataView(bytes.buffer).getUint16(far - 1));
throws(RangeError, () => Atomics.load(bytes, far));
throws(Error, () => Array.prototype.join.call({ length: far + 2 }));

done();
