// Talking to the server.

import { lose, untilLost, whenBack } from "./line.js";

const PULSE = 1000;
const PULSE_PATIENCE = 10_000;
const PAUSE_BEFORE_COMPUTER = 300;
const PAUSE_AFTER_FAILURE = 3000;

/** An error has the `status` of a refusal, or is marked `away` if no whole answer came. */
export async function ask(method, path, body, patience) {
  let response, text;
  try {
    response = await fetch(`api/${path}`, {
      method,
      headers: body ? { "Content-Type": "application/json" } : {},
      body: body && JSON.stringify(body),
      signal: untilLost(patience),
    });
    text = await response.text();
  } catch {
    lose();
    throw Object.assign(new Error("the server is not answering"), { away: true });
  }
  if (response.ok) return JSON.parse(text);
  const ours = response.headers.get("Content-Type")?.includes("json");
  const other =
    response.status === 413 ? "that is larger than the limit of 1 MB" : response.statusText;
  throw Object.assign(new Error(ours ? JSON.parse(text).error : other), { status: response.status });
}

/** Asks for something that changes nothing, and waits for the server if it is away. */
export async function askPatiently(...request) {
  for (;;) {
    try {
      return await ask(...request);
    } catch (error) {
      if (!error.away) throw error;
      await whenBack();
    }
  }
}

/** Opens a table, and gives the address of its page. */
export async function openTable(request) {
  const { token } = await ask("POST", "tables", request);
  return `#/table/${token}`;
}

const asBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** Opens a record, a log or a game, and gives the address of its page. */
export const openFile = async (file, told = {}) =>
  openTable({ upload: await asBase64(file), name: file.name, ...told });

/** One table, kept up to date until `signal` aborts. */
export class Connection {
  /** The seat whose turn at a shared device it is, once that player has asked to see. */
  seat = null;
  view = null;
  /** How long the present view is left to be read before a computer player moves. */
  pause = PAUSE_BEFORE_COMPUTER;
  onview = () => {};
  /** May give a function that takes its message down again. */
  onerror = () => {};
  /** Called once the table is shown again after the server was away or a computer's move failed. */
  onback = () => {};
  #queue = Promise.resolve();
  #pending = 0;
  #advancing;
  #checking = false;
  #troubled = false;
  #retract;

  constructor(token, signal) {
    this.path = `tables/${encodeURIComponent(token)}`;
    this.signal = signal;
    const timer = setInterval(() => this.#check(), PULSE);
    document.addEventListener("visibilitychange", () => this.#check(), { signal });
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      document.body.classList.remove("stalled");
    });
  }

  /** Asks something of the table, after everything asked before it. */
  ask(verb, body = {}) {
    const request = { version: this.view?.version, seat: this.seat, ...body };
    this.#pending += 1;
    const reply = this.#queue
      .then(() => ask("POST", `${this.path}/${verb}`, request))
      .finally(() => (this.#pending -= 1));
    this.#queue = reply.catch((error) => (this.#troubled ||= Boolean(error.away)));
    return reply;
  }

  /** Does something at the table, and shows the table afterwards. Nothing is ever sent twice. */
  async act(verb, body) {
    const view = await this.ask(verb, body).catch(async (error) => {
      // The refusal is shown beside the table as it now stands.
      if (error.status === 409 && verb !== "show") await this.act("show").catch(() => {});
      throw error;
    });
    if (this.signal.aborted) return view;
    this.view = view;
    this.seat = view.seat ?? null;
    document.body.classList.remove("stalled");
    this.onview(view);
    this.#advanceAfter(this.pause);
    if (this.#troubled) {
      this.#troubled = false;
      this.#retract?.();
      this.onback();
    }
    return view;
  }

  #advanceAfter(pause) {
    clearTimeout(this.#advancing);
    if (this.view.waiting) this.#advancing = setTimeout(() => this.#advance(), pause);
  }

  async #advance() {
    if (this.signal.aborted) return;
    try {
      await this.act("advance");
    } catch (error) {
      if (error.away || this.signal.aborted) return;
      this.#troubled = true;
      document.body.classList.add("stalled");
      if (error.status === 404) return this.onerror(error);
      const cause = error.message.replace(/\.$/, "");
      const message = `the computer could not move: ${cause}. It will try again.`;
      this.#retract = this.onerror(Object.assign(error, { message }));
      this.#advanceAfter(PAUSE_AFTER_FAILURE);
    }
  }

  /** Goes on while an answer is awaited, since a line that has dropped may never say so. */
  async #check() {
    if (document.hidden || this.#checking || !this.view) return;
    const seen = this.view;
    this.#checking = true;
    try {
      const behind = this.#troubled && !document.body.classList.contains("stalled");
      const { version, files } = await ask("GET", this.path, undefined, PULSE_PATIENCE);
      const changed = behind || version !== seen.version || files !== seen.files;
      if (changed && this.view === seen && !this.#pending) await this.act("show");
    } catch (error) {
      this.#troubled = true;
      if (!error.away && !this.signal.aborted) this.#retract = this.onerror(error);
    } finally {
      this.#checking = false;
    }
  }
}
