export const value = "a module, by its syntax";
