import a, * as b from 'x' with { type: 'json' };
import { c, default as d, 'e f' as e } from 'y';
export { a as 'g h', c }; export * from 'z'; export * as n from 'z'; export { k } from 'z';
export const v = import.meta.url; export default function () {}
await using r = null;
