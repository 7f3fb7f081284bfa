// isomorphic-git deflates with pako, which starts cold in every process. Node's own zlib is many times faster.
const { deflateSync, inflateSync } = require("node:zlib");

module.exports = { deflate: deflateSync, inflate: inflateSync };
