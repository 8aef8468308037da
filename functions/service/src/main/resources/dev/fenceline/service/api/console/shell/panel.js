// The sections' tabs, and the one view that is open beside the map. It keeps the address in step with both.

import { el, fill } from '../ui/dom.js';
import { actions, button, heading, hint, link, note, trouble } from '../ui/widgets.js';
import { addressOf, currentAddress, href } from './address.js';

const SCROLL_RESTORE_MILLIS = 5000;

/**
 * A view is a function of `(app, page)` that gives its content, at once or as a promise. A page has:
 *
 * - `params`, from the address, and `remember(changes)`, which writes some there;
 * - `memory`, what the view keeps with this entry of the browser's history and out of its address;
 * - `given`, what the view before it handed over, such as a secret, which a reload forgets;
 * - `keepMap`, true if the view is to leave the map where it is;
 * - `lifetime`, which aborts when the view is left, ending its requests and taking its drawings off the map;
 * - `askBeforeLeaving(question)`, which holds until it is called with null.
 */
export class Panel {
  #app;
  #element = document.getElementById('panel');
  /** By name: the function, and its tab. */
  #views = new Map();
  /** By view's name. */
  #lastParams = new Map();
  #current = null;
  #leavingQuestion = null;

  constructor(app, sections) {
    this.#app = app;
    for (const { tab: label, views, adminViews } of sections) {
      const allowed = Object.entries({ ...views, ...(app.canEdit && adminViews) });
      const tab = label && allowed.length > 0 ? link(label, href(allowed[0][0])) : null;
      if (tab) document.querySelector('nav').append(tab);
      allowed.forEach(([name, show]) => this.#views.set(name, { show, tab }));
    }
    fill(this.#element, hint('Loading…'));
  }

  /** `opening` is the address that the page was loaded with. A link may have been followed since. */
  start(opening) {
    window.addEventListener('beforeunload', (event) => this.#leavingQuestion && event.preventDefault());
    window.addEventListener('popstate', () => this.#followHistory());
    document.addEventListener('click', (event) => this.#followLink(event));
    this.#app.stage.map.on('moveend', () => this.#record());
    this.#element.addEventListener('scrollend', () => this.#record());
    if (!this.#current) this.#open(currentAddress(), { keepMap: opening.map !== null, memory: history.state });
  }

  /** `replace` takes the place of the present view in the history, as when its form has been saved. */
  go(view, params = {}, { keepMap = false, replace = false, given } = {}) {
    if (!this.#mayLeave()) return;
    this.#record();
    if (!replace) history.pushState(null, '', href(view, params));
    this.#open({ view, params }, { keepMap, given });
  }

  /** A link to a list, with the filters and the page that it last had. */
  backTo(view, label) {
    return { label, href: href(view, this.#lastParams.get(view)) };
  }

  #mayLeave() {
    return !this.#leavingQuestion || confirm(this.#leavingQuestion);
  }

  #followLink(event) {
    const anchor = event.target.closest('a[href^="#/"]');
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { view, params } = addressOf(anchor.getAttribute('href'));
    this.go(view, params, { keepMap: 'keepMap' in anchor.dataset });
  }

  #followHistory() {
    if (!this.#mayLeave()) {
      history.pushState(null, '');
      this.#record();
      return;
    }
    const [address, memory] = [currentAddress(), history.state];
    this.#close();
    if (address.map) this.#app.stage.moveTo(address.map);
    this.#open(address, { keepMap: address.map !== null, memory });
  }

  #record() {
    if (!this.#current) return;
    const { view, page, isShown } = this.#current;
    if (isShown) page.memory.scrollTop = this.#element.scrollTop;
    this.#lastParams.set(view, page.params);
    history.replaceState(page.memory, '', href(view, page.params, this.#app.stage.position));
  }

  #close() {
    const closed = this.#current;
    this.#current = this.#leavingQuestion = null;
    closed?.controller.abort();
  }

  async #open({ view, params }, { keepMap, given = {}, memory }) {
    const takesKeyboard = this.#lastParams.size > 0;
    this.#close();
    const controller = new AbortController();
    const whileOpen = (act) => (value) => controller.signal.aborted || act(value);
    const page = {
      params: { ...params },
      memory: memory ?? {},
      given,
      keepMap,
      lifetime: controller.signal,
      remember: whileOpen((changes) => {
        Object.assign(page.params, changes);
        this.#record();
      }),
      askBeforeLeaving: whileOpen((question) => (this.#leavingQuestion = question)),
    };
    const current = (this.#current = { view, page, controller, isShown: false });
    this.#record();
    const { show = noSuchView, tab } = this.#views.get(view) ?? {};
    document.querySelectorAll('nav a').forEach((each) => each.setAttribute('aria-current', each === tab));
    fill(this.#element, hint('Loading…'));
    let content;
    try {
      content = await show(this.#app, page);
    } catch (error) {
      const again = () => this.#open({ view, params }, { keepMap, given, memory });
      content = [trouble(error), error.status !== 404 && actions(button('Try again', again))];
    }
    if (controller.signal.aborted) return;
    fill(this.#element, content);
    this.#scrollTo(page.memory.scrollTop ?? 0, controller.signal);
    current.isShown = true;
    const title = this.#element.querySelector('h2');
    document.title = [title?.textContent, 'Fenceline'].filter(Boolean).join(' · ');
    if (takesKeyboard) title?.focus({ preventScroll: true });
  }

  /** Lists fill in after their view is shown, so this waits a while for the panel to grow long enough. */
  #scrollTo(top, lifetime) {
    const attempt = () => {
      this.#element.scrollTop = top;
      if (this.#element.scrollTop >= top - 1) growth.disconnect();
    };
    const growth = new MutationObserver(attempt);
    growth.observe(this.#element, { childList: true, subtree: true });
    lifetime.addEventListener('abort', () => growth.disconnect());
    setTimeout(() => growth.disconnect(), SCROLL_RESTORE_MILLIS);
    attempt();
  }
}

function noSuchView(app) {
  return [
    heading('No such page'),
    note('advice', 'This address names no page of the console', app.canEdit ? '.' : ' that your key can open.'),
    el('p', {}, link('Go to the fences', href('fences'))),
  ];
}
