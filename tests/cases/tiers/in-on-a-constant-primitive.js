// `in` throws on a primitive, even where inlining has made the primitive a constant.
function has(object) { return "length" in object; }
same(hot(() => has([1])), true);

function onString() { return has("abc"); }
let thrown = 0;
hot(() => { try { onString(); } catch (error) { thrown += error instanceof TypeError; } });
same(thrown, 30000);
done();
