import { flushWithWork } from "../actions/landing/upkeep.js";
import { openRepository } from "../git/repository.js";

/** The detached sync that a guard starts. Nobody is listening, and the outbox keeps what fails. */
export async function syncQuietly(): Promise<void> {
  await openRepository({ root: process.cwd(), env: process.env })
    .then(flushWithWork)
    .catch(() => undefined);
}
