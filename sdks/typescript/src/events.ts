// Hands a subscription's events to user code, acknowledging each batch once it has been taken.

import { errorFrom } from "./generated/errors.js";
import type { Event } from "./generated/types.js";
import type { Listener, Sink } from "./host.js";

/** A subscription's batches, to be read with `for await`. The runtime's window bounds how many wait here. */
export class Inbox {
  #batches: Parameters<Sink>[] = [];
  #end: { error?: unknown } | undefined;
  #wake: (() => void) | undefined;

  readonly sink: Sink = (batch, taken) => {
    this.#batches.push([batch, taken]);
    if (batch.done) this.end(batch.error && errorFrom(batch.error));
    this.#wake?.();
  };

  /** No more will come. What has come is still read first. */
  end(error?: unknown): void {
    this.#end ??= { error };
    this.#wake?.();
  }

  async *batches(): AsyncGenerator<Event[], void> {
    for (;;) {
      const next = this.#batches.shift();
      if (next) {
        yield next[0].events;
        next[1]();
      } else if (this.#end?.error !== undefined) throw this.#end.error;
      else if (this.#end) return;
      else await new Promise<void>((wake) => (this.#wake = wake));
    }
  }
}

/** A sink that gives a listener every event, in order. Watching has no say, so a failure is only a warning. */
export function watcher(listener: Listener): Sink {
  let previous = Promise.resolve();
  return ({ events }, taken) => {
    previous = previous.then(async () => {
      for (const event of events) {
        try {
          const pending = listener(event);
          if (pending instanceof Promise) await pending;
        } catch (error) {
          process.emitWarning(`an extension failed on a \`${event.type}\` event: ${error}`, "SnaffleWarning");
        }
      }
      taken();
    });
  };
}
