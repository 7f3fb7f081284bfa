const HEADER = /^\*\*\* (Add File|Delete File|Update File|Move to):\s*(.+)$/;

/** The files that a `*** Begin Patch` envelope writes: both ends of a move included. */
export function patchedPaths(patch = ""): string[] {
  const paths = new Set<string>();
  let updating = false;
  for (const line of patch.split("\n")) {
    // Clients accept an indented header, but among an update's lines that is the file's own text.
    if (updating && line.startsWith(" ")) continue;
    const [, action, path] = HEADER.exec(line.trim()) ?? [];
    if (!path) continue;
    paths.add(path);
    updating = action === "Update File" || action === "Move to";
  }
  return [...paths];
}
