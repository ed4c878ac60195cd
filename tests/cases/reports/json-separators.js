// JSON.parse steps over every kind of separator, in narrow and in wide text.
for (const key of ["a", "\u0100"]) {
  same(JSON.parse(`{"${key}":[1,2,[],[3]] , "b" : {}}`)[key], [1, 2, [], [3]]);
  same(Object.keys(JSON.parse(` { "${key}" : { } } `)), [key]);
}
done();
