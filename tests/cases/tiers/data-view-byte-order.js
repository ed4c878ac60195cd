// Big-endian accesses, which are the default, swap and extend their bytes correctly once they are hot.
const view = new DataView(new ArrayBuffer(4)), bytes = new Uint8Array(view.buffer);
function wide(value) {
  view.setInt32(0, value);
  return [bytes[0], bytes[3], view.getInt32(0), view.getUint32(0), view.getInt16(0), view.getUint16(2)];
}
function narrow(value) {
  view.setUint16(1, value);
  return [bytes[1], bytes[2], view.getInt16(1), view.getUint16(1, true)];
}
hot(() => same(wide(0x81828384 | 0), [0x81, 0x84, -2122153084, 2172814212, -32382, 0x8384]));
hot(() => same(narrow(0x1f1f2), [0xf1, 0xf2, -3598, 0xf2f1]));
done();
