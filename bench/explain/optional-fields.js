const FIELDS = ["coupon", "gift", "note", "rush"];

function makeOrder(n) {
  const order = { price: n & 63, count: n & 3 };
  // fix: const order = { price: n & 63, count: n & 3, coupon: null, gift: null, note: null, rush: null };
  FIELDS.forEach((field, bit) => n & (1 << bit) && (order[field] = true));
  return order;
}
const orders = Array.from({ length: 2000 }, (_, n) => makeOrder(n));

function revenue() {
  let sum = 0;
  for (const order of orders) {
    sum += order.price * order.count; // blame
  }
  return sum;
}

for (let round = 0; round < 12000; round++) revenue();
console.log(revenue());
