import { release as releaseClaims } from "../../actions/release.js";
import { CLAIMS, paths } from "../schemas.js";
import { tool, WRITES } from "../tool.js";

export const release = tool({
  name: "release",
  description: "Give up your own claims once the work is committed or dropped.",
  annotations: { title: "Release claims", ...WRITES },
  input: {
    paths: paths("What to release; part of a claim keeps the rest. Default: all of yours").optional(),
  },
  output: CLAIMS,
  run: (workspace, { paths }) => releaseClaims(workspace, { patterns: paths }),
  show: ({ claims }) =>
    claims.length > 0 ? claims.map(({ pattern }) => `released ${pattern}`) : ["nothing to release"],
});
