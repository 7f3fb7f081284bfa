/** Random hexadecimal digits. The global is used because it loads only when called. */
export function randomId(digits: number): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(digits / 2))).toString("hex");
}
