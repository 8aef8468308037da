// The rules half of the fence form.

import { ASSETS, knownConsumers, knownTags } from '../client/names.js';
import { boxControl, choiceControl, instantControl, jsonControl, numberControl } from '../ui/controls.js';
import { el } from '../ui/dom.js';
import { group, pair } from '../ui/forms.js';
import { listPicker } from '../ui/pickers.js';
import { hint } from '../ui/widgets.js';
import { offerToName } from './expected.js';
import { hoursControl } from './hours-control.js';

/** Gives the `controls` and their `element`. `defaults` are the service's. A group is open if the fence uses it. */
export function ruleControls(properties, defaults) {
  const controls = [];
  const add = (control) => {
    controls.push(control);
    return control.element;
  };
  const number = (name, ifEmpty = defaults[name], explanation) =>
    add(numberControl(name, properties[name], ifEmpty, explanation));
  const choice = (name, options) => add(choiceControl(name, properties[name] ?? defaults[name], options));
  const box = (name, explanation) => add(boxControl(name, properties[name] ?? defaults[name], { hint: explanation }));
  const instant = (name, options) => add(instantControl(name, properties[name], options));
  const several = (name, options) => listPicker(name, Array.isArray(properties[name]) ? properties[name] : [], options);
  const uses = (...names) =>
    names.some((name) => properties[name] !== undefined && properties[name] !== defaults[name]);

  const assets = several('assets', { directory: ASSETS, placeholder: 'Add by name or id' });
  const tags = several('asset_tags', { words: () => knownTags, placeholder: 'Add a tag' });
  const expects = boxControl('expect_visit', properties.expect_visit ?? defaults.expect_visit, {
    hint: 'Publishes “missed” for each of its named assets that has not come when its active time ends.',
  });
  const naming = offerToName(assets, tags);
  const showNaming = () => naming.show(expects.read());
  showNaming();

  const element = el(
    'div',
    { onchange: showNaming },
    box('active'),
    group(
      'Entering and leaving',
      true,
      pair(number('enter_margin_meters'), number('exit_margin_meters')),
      pair(number('debounce_seconds'), number('dwell_seconds', 'never')),
      pair(
        choice('trigger_on', { both: 'Enters and exits', enter: 'Enters only', exit: 'Exits only' }),
        choice('on_expiry', { exit: 'Publish an exit', forget: 'Forget it' }),
      ),
    ),
    group(
      'Which assets',
      uses('assets', 'asset_tags'),
      hint('With neither, the fence is for every asset.'),
      add(assets),
      add(tags),
    ),
    group(
      'When it is active',
      uses('active_hours', 'active_from', 'active_until', 'delete_at'),
      add(hoursControl('active_hours', properties.active_hours)),
      instant('active_from'),
      instant('active_until', { isEnd: true }),
      instant('delete_at'),
      hint('These three are in your browser’s time zone. Without a time, “Active until” includes its day.'),
    ),
    group(
      'Alerts',
      uses('speed_limit_kph', 'approach_seconds', 'expect_visit', 'detect_cross'),
      number('speed_limit_kph', 'none'),
      number('approach_seconds', 'none', 'Publishes “approach” when a named asset is this long away: 60 to 3,600.'),
      add(expects),
      naming.element,
      box('detect_cross', 'Publishes “cross” when the straight path between two pings goes through it.'),
    ),
    group(
      'For subscribers',
      uses('consumers', 'event_data'),
      add(several('consumers', { words: () => knownConsumers, placeholder: 'Add a consumer' })),
      add(jsonControl('event_data', properties.event_data, 'A JSON object, which each event of this fence carries.')),
    ),
  );
  return { controls, element };
}
