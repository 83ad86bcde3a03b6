// Talking to the server.

const PULSE = 1000;
const PAUSE_BEFORE_COMPUTER = 300;

export async function ask(method, path, body) {
  const offline = document.getElementById("offline");
  let response;
  try {
    response = await fetch(`api/${path}`, {
      method,
      headers: body ? { "Content-Type": "application/json" } : {},
      body: body && JSON.stringify(body),
    });
  } catch {
    offline.hidden = false;
    throw new Error("the server is not answering");
  }
  offline.hidden = true;
  const error =
    response.status === 413 ? "that is larger than the limit of 1 MB" : response.statusText;
  const reply = await response.json().catch(() => ({ error }));
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

/** Opens a table, and gives the address of its page. */
export async function openTable(request) {
  const { token } = await ask("POST", "tables", request);
  return `#/table/${token}`;
}

/** One table, kept up to date until `signal` aborts. */
export class Connection {
  /** The seat whose turn at a shared device it is, once that player has asked to see. */
  seat = null;
  view = null;
  onview = () => {};
  onerror = () => {};
  #queue = Promise.resolve();
  #pending = 0;
  #advancing;

  constructor(token, signal) {
    this.path = `tables/${encodeURIComponent(token)}`;
    this.signal = signal;
    const timer = setInterval(() => this.#check(), PULSE);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** Asks something of the table, after everything asked before it. */
  ask(verb, body = {}) {
    const request = { version: this.view?.version, seat: this.seat, ...body };
    this.#pending += 1;
    const reply = this.#queue
      .then(() => ask("POST", `${this.path}/${verb}`, request))
      .finally(() => (this.#pending -= 1));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  /** Does something at the table, and shows the table afterwards. */
  async act(verb, body) {
    const view = await this.ask(verb, body);
    if (this.signal.aborted) return view;
    this.view = view;
    this.seat = view.seat ?? null;
    this.onview(view);
    clearTimeout(this.#advancing);
    if (view.waiting) this.#advancing = setTimeout(() => this.#advance(), PAUSE_BEFORE_COMPUTER);
    return view;
  }

  async #advance() {
    if (this.signal.aborted) return;
    await this.act("advance").catch((error) => this.onerror(error));
  }

  async #check() {
    if (document.hidden || this.#pending || !this.view) return;
    const seen = this.view;
    try {
      const wasAway = !document.getElementById("offline").hidden;
      const { version, files } = await ask("GET", this.path);
      const changed = wasAway || version !== seen.version || files !== seen.files;
      if (changed && this.view === seen && !this.#pending) await this.act("show");
    } catch (error) {
      if (error.status) this.onerror(error);
    }
  }
}
