// A default import of a CommonJS file is its whole exports object.
module.exports = require("yargs").default;
