import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { Location } from "../git/location.js";
import { statePath } from "../local/files.js";
import type { LedgerRecord, Table } from "../rules/state.js";
import { type Ledger, type Meta, recordPath } from "./ledger.js";

/** Raised when a release changes what a snapshot holds, so that older ones are made again. */
const LAYOUT = 6;
const SEAL_BYTES = 9;
/** Searching the bytes is faster than indexing them, up to about this many searches. */
const SEARCHES = 40;

interface Header {
  readonly layout: number;
  readonly commit?: string | undefined;
  readonly meta: Meta;
  readonly unreadable: readonly string[];
}

/**
 * The checked records of one ledger commit. After a header, each line is `folder key`, the blob's id and
 * the record, between tabs, so that a guard parses only the few records that it needs.
 */
export class Snapshot {
  private searches = 0;
  private index: Map<string, string[]> | undefined;

  private constructor(
    readonly bytes: Buffer,
    private readonly header: Header,
    private readonly isShown: (record: LedgerRecord) => boolean = () => true,
  ) {}

  static of(
    { commit, meta, entries, state, unreadable }: Ledger,
    tables: readonly Table<LedgerRecord>[],
  ): Snapshot {
    const header = { layout: LAYOUT, commit, meta, unreadable };
    const lines = tables.flatMap((table) =>
      [...(state.get(table.folder)?.values() ?? [])].map((record) => {
        const blob = entries.get(recordPath(table.folder, record.id))?.oid;
        return `\n${label(table, table.key(record))}\t${blob}\t${JSON.stringify(record)}`;
      }),
    );
    const body = Buffer.from(`${JSON.stringify(header)}${lines.join("")}\n`);
    return new Snapshot(Buffer.concat([body, Buffer.from(sealOf(body))]), header);
  }

  /** The clone's stored snapshot, unless it is absent, damaged or of another layout. */
  static load(location: Location): Snapshot | undefined {
    try {
      const bytes = readFileSync(snapshotFile(location));
      const header: Header = JSON.parse(bytes.toString("utf8", 0, bytes.indexOf("\n")));
      const whole = bytes.subarray(-SEAL_BYTES).toString() === sealOf(bytes.subarray(0, -SEAL_BYTES));
      return whole && header.layout === LAYOUT ? new Snapshot(bytes, header) : undefined;
    } catch {
      return undefined;
    }
  }

  get commit(): string | undefined {
    return this.header.commit;
  }

  get meta(): Meta {
    return this.header.meta;
  }

  get unreadable(): readonly string[] {
    return this.header.unreadable;
  }

  /** The records that a table files under a key. */
  find<T extends LedgerRecord>(table: Table<T>, key: string): T[] {
    const wanted = label(table, key);
    if (this.searches++ < SEARCHES)
      return this.search(`${wanted}\t`)
        .map(recordOn<T>)
        .filter(this.isShown);
    this.index ??= this.indexed();
    return (
      this.index
        .get(wanted)
        ?.map(recordOn<T>)
        .filter(this.isShown) ?? []
    );
  }

  all<T extends LedgerRecord>(table: Table<T>): T[] {
    return this.search(`${table.folder} `)
      .map(recordOn<T>)
      .filter(this.isShown);
  }

  /** The records that have a rare field. Parses nothing when none does. */
  having<T extends LedgerRecord>(table: Table<T>, field: keyof T & string): T[] {
    return this.bytes.includes(`"${field}":`) ? this.all(table).filter((record) => record[field]) : [];
  }

  /** The same ledger to readers, but for records whose removal is on its way. */
  without(isGone: (record: LedgerRecord) => boolean): Snapshot {
    return new Snapshot(this.bytes, this.header, (record) => !isGone(record));
  }

  /** Every record, under its folder and its blob's id. */
  byBlob(): Map<string, LedgerRecord> {
    return new Map(
      this.lines().map((line) => [`${line.split(" ", 1)[0]} ${line.split("\t", 2)[1]}`, recordOn(line)]),
    );
  }

  private search(start: string): string[] {
    const needle = Buffer.from(`\n${start}`);
    const found: string[] = [];
    for (let at = this.bytes.indexOf(needle); at >= 0; ) {
      const end = this.bytes.indexOf(10, at + 1);
      found.push(this.bytes.toString("utf8", at + 1, end));
      at = this.bytes.indexOf(needle, end);
    }
    return found;
  }

  private indexed(): Map<string, string[]> {
    const index = new Map<string, string[]>();
    for (const line of this.lines()) {
      const key = line.slice(0, line.indexOf("\t"));
      if (!index.get(key)?.push(line)) index.set(key, [line]);
    }
    return index;
  }

  private lines(): string[] {
    return this.bytes.toString().split("\n").slice(1, -2);
  }
}

export function snapshotFile(location: Location): string {
  return statePath(location, "snapshot");
}

function sealOf(body: Buffer): string {
  return `${crc32(body).toString(16).padStart(8, "0")}\n`;
}

function label({ folder }: { folder: string }, key: string): string {
  return `${folder} ${JSON.stringify(key)}`;
}

function recordOn<T extends LedgerRecord>(line: string): T {
  return JSON.parse(line.slice(line.lastIndexOf("\t") + 1));
}
