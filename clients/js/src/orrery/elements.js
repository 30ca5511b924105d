/** @import { Global } from "./types.js" */

/** @typedef {(element: Global<"HTMLElement">) => Promise<unknown>} Adopt */

/** Tells a stage when its elements come, change their size, and go. */
export class Elements {
  #root;
  #observer;
  /** @type {Map<Element, { taken: boolean, attached: boolean }>} One that matches but is not shown yet is not taken. */
  #known = new Map();
  /** @type {[selector: string, adopt: Adopt][]} */
  #rules = [];
  #resizes = new ResizeObserver(() => this.update());
  #mutations = new MutationObserver(() => this.update());

  /**
   * @param {HTMLElement} root
   * @param {{ left: (element: Element) => void, changed: () => void }} observer
   */
  constructor(root, observer) {
    this.#root = root;
    this.#observer = observer;
    this.#resizes.observe(root, { box: "border-box" });
    this.#mutations.observe(root, { subtree: true, childList: true, attributeFilter: ["class", "hidden"] });
  }

  /** @param {Element} element It is on the stage now, so no selector adopts it until it has left the page. */
  take(element) {
    this.#follow(element).taken = true;
  }

  /** @param {Element} element The next update may adopt it again. */
  release(element) {
    this.#follow(element).taken = false;
  }

  /**
   * @param {string} selector
   * @param {Adopt} adopt Called for each element that matches and is shown, now or later.
   */
  async watch(selector, adopt) {
    const adopted = this.#adoptAll(selector, adopt);
    this.#rules.push([selector, adopt]);
    await Promise.all(adopted);
  }

  update() {
    for (const [element, state] of this.#known) {
      state.attached ||= element.isConnected;
      // A root that is out of the page takes its elements along, and may come back with them.
      if (element.isConnected || !state.attached || !this.#root.isConnected) continue;
      this.#known.delete(element);
      this.#resizes.unobserve(element);
      this.#observer.left(element);
    }
    for (const [selector, adopt] of this.#rules) this.#adoptAll(selector, adopt);
    this.#observer.changed();
  }

  close() {
    this.#resizes.disconnect();
    this.#mutations.disconnect();
  }

  /**
   * @param {string} selector
   * @param {Adopt} adopt
   */
  #adoptAll(selector, adopt) {
    const matches = /** @type {HTMLElement[]} */ ([...this.#root.querySelectorAll(selector)]);
    const wanted = matches.filter((element) => !this.#follow(element).taken && hasArea(element));
    return wanted.map(async (element) => {
      this.take(element);
      await adopt(element);
    });
  }

  /** @param {Element} element */
  #follow(element) {
    let state = this.#known.get(element);
    if (!state) {
      this.#known.set(element, (state = { taken: false, attached: element.isConnected }));
      this.#resizes.observe(element, { box: "border-box" });
    }
    return state;
  }
}

/** @param {Global<"HTMLElement">} element */
export const hasArea = (element) => element.offsetWidth > 0 && element.offsetHeight > 0;
