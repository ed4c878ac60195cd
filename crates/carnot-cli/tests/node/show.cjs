/** Prints each function's result, or the code or name of its error. */
module.exports = async (...steps) => {
  for (const step of steps) {
    try {
      console.log(await step());
    } catch (error) {
      console.log("throws", error.code ?? error.name);
    }
  }
};
