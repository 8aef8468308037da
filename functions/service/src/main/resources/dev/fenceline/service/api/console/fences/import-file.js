// One file on its way to the service, which reads it and gives its fences their ids.

import { call, LONG_TIMEOUT_MILLIS, randomId } from '../client/api.js';

const PIECE_BYTES = 4_000_000;
const MAX_FILE_BYTES = 200_000_000;
const TARGET = 'fences/import';

export class ImportFile {
  #file;
  #lifetime;
  #onProgress;
  /** For a file that is too large for one request. */
  #upload = null;

  /** `onProgress(activity, done, total)` is called as pieces go and answers come. */
  constructor(file, lifetime, onProgress) {
    if (file.size > MAX_FILE_BYTES) {
      throw new Error(
        'The file is over the console’s limit of 200 MB. The command “fenceline fences import FILE” takes larger ones.',
      );
    }
    this.#file = file;
    this.#lifetime = lifetime;
    this.#onProgress = onProgress;
  }

  async layers() {
    return (await this.#post({ list_layers: true })).layers;
  }

  /** What saving would do. Shapes come with about the first `wantedShapes` fences. */
  preview(options, wantedShapes) {
    return this.#run('Reading', { ...options, dry_run: true, shapes: true }, wantedShapes);
  }

  /** The service refuses if one of the file's fences has been edited since `plan` was previewed. */
  save(options, plan) {
    return this.#run('Saving', { ...options, preview: plan.preview }, 0);
  }

  /** The answers, added up. */
  async #run(activity, query, wantedShapes) {
    const sum = { create: [], replace: [], skipped: [], warnings: [], unchanged: 0 };
    let answer = await this.#post(query);
    sum.preview = answer.preview;
    for (;;) {
      for (const part of ['create', 'replace', 'skipped', 'warnings']) sum[part] = sum[part].concat(answer[part]);
      sum.unchanged += answer.unchanged;
      if (!answer.next) return sum;
      this.#onProgress(activity, answer.done, answer.total);
      const shapes = sum.create.length + sum.replace.length < wantedShapes || null;
      answer = await this.#call('POST', TARGET, { query: { cursor: answer.next, shapes } });
    }
  }

  async #post(query) {
    const { name, size } = this.#file;
    if (size <= PIECE_BYTES) return this.#call('POST', TARGET, { query: { ...query, name }, body: this.#file });
    this.#upload ??= await this.#sendPieces();
    this.#onProgress('Reading');
    return this.#call('POST', TARGET, { query: { ...query, name, ...this.#upload } });
  }

  async #sendPieces() {
    const upload = randomId('console-');
    const pieces = Math.ceil(this.#file.size / PIECE_BYTES);
    // If this fails, the service drops the upload after a day.
    this.#lifetime.addEventListener('abort', () => call('DELETE', `${TARGET}/${upload}`).catch(() => {}));
    for (let piece = 0; piece < pieces; piece++) {
      this.#onProgress('Sending', piece, pieces);
      const body = this.#file.slice(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES);
      await this.#call('PUT', `${TARGET}/${upload}/${piece}`, { body });
    }
    return { upload, pieces };
  }

  #call(method, target, options) {
    return call(method, target, { ...options, signal: this.#lifetime, timeoutMillis: LONG_TIMEOUT_MILLIS });
  }
}
