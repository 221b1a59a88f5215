// What both games' pages share: a connection by a link from our server, and a line that says how it is.
import {connect} from 'flipbook-client';

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name Of the game. */
export function takeSeat(name) {
  // It outlives a reload, so the player comes back as the same one.
  sessionStorage.ticket ??= crypto.getRandomValues(new Uint32Array(4)).join('-');
  const game = connect(async () => {
    const answer = await fetch(`links/${name}`, {headers: {Ticket: sessionStorage.ticket}});
    if (!answer.ok) throw new Error(`no link: ${answer.status}`);
    return answer.text();
  });
  game.on('status', (status) => {
    const lines = {connecting: 'Joining…', open: `You are ${game.player}.`, reconnecting: 'Reconnecting…', closed: 'The game is over.'};
    byId('status').textContent = lines[status];
  });
  return game;
}
