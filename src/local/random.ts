/**
 * Random hexadecimal digits. Ids have to differ, not to be secret: Node seeds Math.random from the system for
 * each process, and loading its crypto would take a fifth of the edit guard's time.
 */
export function randomId(digits: number): string {
  return Array.from({ length: digits }, () => Math.floor(Math.random() * 16).toString(16)).join("");
}
