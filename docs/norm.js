function norm(point) {
  return point.x * point.x + point.y;
}

for (let n = 0; n < 99; n++) norm({ x: n, y: 1 });
%OptimizeFunctionOnNextCall(norm);
norm({ x: 0.5, y: 1 });
