const { StringDecoder } = require("string_decoder");

require("./show.cjs")(
  () => ["utf8", "latin1", "utf16le", "hex", "base64", "base64url"].map((name) => Buffer.from("é\u{1F600}?").toString(name)),
  () => [Buffer.from("aGk-_w =x", "base64"), Buffer.from("0fzz", "hex"), Buffer.alloc(5, "ab"), Buffer.concat([Buffer.from([1, 2]), Uint8Array.of(3)], 4)],
  () => [Buffer.byteLength("é"), Buffer.from("abcabc").lastIndexOf("b", -3), Buffer.from("abc").includes(99), Buffer.alloc(3).write("éé")],
  () => Object.assign(Buffer.alloc(60), { 0: 1 }),
  () => {
    const bytes = Buffer.alloc(24);
    bytes.writeInt16BE(-2, bytes.writeDoubleLE(1.5, bytes.writeBigUInt64BE(2n ** 63n)));
    return [bytes, bytes.readUInt32BE(), bytes.readDoubleLE(8), bytes.readIntBE(16, 3), bytes.slice(16, 18).swap16(), JSON.stringify(bytes.subarray(22))];
  },
  () => Buffer.alloc(2).readInt32LE(),
  () => Buffer.alloc(2).writeUInt8(256),
  () => Buffer.from(5),
  () => Buffer.from("a", "klingon"),
  () => [...Buffer.from("a\u{1F600}é")].map(function (byte) { return this.write(Buffer.of(byte)); }, new StringDecoder()),
  () => [new TextDecoder("utf-16le").decode(Uint8Array.of(255, 254, 65, 0)), new TextEncoder().encodeInto("aé\u{1F600}", new Uint8Array(5)), atob(btoa("é"))],
  () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(255)),
  () => new Blob(["a", Uint8Array.of(98)]).slice(1).text(),
);
