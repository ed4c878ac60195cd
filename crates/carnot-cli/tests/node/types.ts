interface Named {
  name: string;
}

enum Level {
  Low = 1,
  High = Low * 4,
}

namespace Tools {
  export const twice = (value: number): number => value * 2;
}

class Box<T> implements Named {
  constructor(
    public name: string,
    private readonly content: T,
  ) {}

  fail(): never {
    throw new Error("failed");
  }
}

console.log(Level[4], Tools.twice(Level.High satisfies number), new Box<number>("box", 1));
try {
  new Box("", null).fail();
} catch (error) {
  console.log(/types\.ts:\d+/.exec((error as Error).stack!)?.[0]);
}
