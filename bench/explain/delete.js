function open(id) {
  const account = { token: "secret", id, balance: id & 255, rate: 2 };
  delete account.token; // blame
  // fix: account.token = undefined;
  return account;
}
const accounts = Array.from({ length: 1000 }, (_, id) => open(id));

function interest() {
  let sum = 0;
  for (const account of accounts) {
    sum += account.balance * account.rate;
  }
  return sum;
}

for (let round = 0; round < 8000; round++) interest();
console.log(interest());
