import { value } from "sample/both";
import { named } from "#common";

export default await [value, named, await import("sample/hidden").catch((error) => error.code)];
