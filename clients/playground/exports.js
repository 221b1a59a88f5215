// What can be taken away: the picture on the screen, its movie and its command; the project and its link.
import {requestWhole, token} from './api.js';
import {notifyFailure, offerCopy} from './dialogs.js';
import {byId, download} from './dom.js';
import {linkTo} from './link.js';
import {picture} from './screen.js';
import {lengthInTicks} from './viewer.js';
import {project} from './workspace.js';
import {zip} from './zip.js';

/** @type {(ending: string) => string} */
const fileName = (ending) => `${project.name.replace(/\.(jsonc?|tm[xj])$/, '').replaceAll('/', '-')}.${ending}`;

/** @type {(id: string, action: () => unknown) => void} The button shows as busy until the action is done. */
function offer(id, action) {
  const button = byId(id, HTMLButtonElement);
  button.onclick = async () => {
    if (button.ariaBusy === 'true') return;
    button.ariaBusy = 'true';
    try {
      await action();
    } catch (error) {
      notifyFailure(error);
    }
    button.ariaBusy = 'false';
  };
}

function shownPicture() {
  if (!picture) throw new Error('There is no picture yet.');
  return picture;
}

offer('png', () => download(shownPicture().blob, fileName('png')));

for (const ending of ['gif', 'mp4']) {
  offer(ending, async () => {
    const [{scene, replay, tick, view}, name] = [shownPicture(), fileName(ending)];
    // In Live, the movie is of what has just been played.
    const range = replay ? `fromTick=${Math.max(0, tick + 1 - lengthInTicks())}&toTick=${tick + 1}` : `toTick=${lengthInTicks()}`;
    const {body} = await replay?.() ?? scene;
    download((await requestWhole(`v1/frames.${ending}?${range}${view}`, {body})).blob, name);
  });
}

offer('curl', async () => {
  const {scene, replay, tick, view} = shownPicture();
  const {command, needs} = (await replay?.() ?? scene).curl(`v1/frame?tick=${tick}${view}`, 'frame.png');
  offerCopy('command', command, [
    `Pasted into a shell, it writes tick ${tick} to frame.png.`,
    needs.length > 0 && `It needs ${needs.join(', ')}, too large to paste: download the project, unzip it, and run the command there.`,
    token() && 'It needs the token in FLIPBOOK_TOKEN.',
  ].filter(Boolean).join(' '));
});

offer('download', () => download(zip(project.files), fileName('zip')));

offer('share', async () => {
  const {fragment, leftOut} = await linkTo(project);
  offerCopy('link', new URL(fragment, location.href).href, [
    leftOut.length > 0
      ? `It leaves out ${leftOut.join(', ')}, too large for a link. Send the downloaded project to share all of it.`
      : 'It carries the whole scene, with its files.',
    /^(localhost|127\.|\[::1\])/.test(location.hostname) && 'It names this machine as localhost, so elsewhere it opens only with a daemon at the same port.',
  ].filter(Boolean).join(' '));
});
