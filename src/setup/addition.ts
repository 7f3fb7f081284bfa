/** Something of ours in a file that is otherwise the user's. A text that cannot take it is a SyntaxError. */
export interface Addition {
  /** Adds it, or brings it up to date. */
  addTo(text: string): string;
  removeFrom(text: string): string;
  /** Whether the user has something of their own in its place, which neither method touches. */
  isTakenIn?(text: string): boolean;
}
