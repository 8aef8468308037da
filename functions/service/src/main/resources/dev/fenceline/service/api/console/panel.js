// The sections' tabs, and the one view that is open beside the map.

import { fill } from './dom.js';
import { button, hint, note } from './widgets.js';

/**
 * A view is a function of `(app, lifetime, ...parameters)` that gives its content, at once or as a promise. `lifetime`
 * aborts when the view is left, which ends its requests and takes its drawings off the map. Its `section` names its tab.
 */
export class Panel {
  #app;
  #tabs;
  #element = document.getElementById('panel');
  #current = null;
  #leavingQuestion = null;

  constructor(app, sections) {
    this.#app = app;
    this.#tabs = Object.entries(sections).map(([name, view]) => button(name, () => this.open(view)));
    fill(document.querySelector('nav'), this.#tabs);
    window.addEventListener('beforeunload', (event) => this.#leavingQuestion && event.preventDefault());
  }

  /** Until the next view opens, or until this is called with null. */
  askBeforeLeaving(question) {
    this.#leavingQuestion = question;
  }

  async open(view, ...parameters) {
    if (this.#leavingQuestion && !confirm(this.#leavingQuestion)) return;
    this.#leavingQuestion = null;
    const takesKeyboard = this.#current !== null;
    this.#current?.abort();
    const { signal } = (this.#current = new AbortController());
    this.#tabs.forEach((tab) => tab.setAttribute('aria-current', tab.textContent === view.section));
    fill(this.#element, hint('Loading…'));
    let content;
    try {
      content = await view(this.#app, signal, ...parameters);
    } catch (error) {
      content = note('error', error.message);
    }
    if (signal.aborted) return;
    fill(this.#element, content).scrollTo(0, 0);
    if (takesKeyboard) this.#element.querySelector('h2')?.focus();
  }
}
