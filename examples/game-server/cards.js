// A player of the card game: messages go out, and the page is rebuilt from each state that changes it.
import {byId, takeSeat} from './seat.js';

const game = takeSeat('cards');

/** @type {(entry: [string, import('flipbook-client').ObjectState]) => HTMLElement} */
function cardOf([id, {data, owner}]) {
  const card = Object.assign(document.createElement('button'), {textContent: data.rank + data.suit, disabled: !owner});
  card.className = '♥♦'.includes(data.suit) ? 'card red' : 'card';
  card.onclick = () => game.send({play: id});
  return card;
}

/** @type {import('flipbook-client').State | undefined} */
let shown;
game.on('state', (state) => {
  // What a delta leaves alone stays the same object.
  if (state.objects === shown?.objects && state.data === shown?.data) return;
  shown = state;
  /** @type {{seats: {player: string, cards: number, tricks: number}[], turn?: string, winner?: string}} */
  const {seats, turn, winner} = state.data;
  const cards = Object.entries(state.objects), other = seats.find(({player}) => player !== game.player);
  const back = () => Object.assign(document.createElement('span'), {className: 'card back'});
  byId('theirs').replaceChildren(...Array.from({length: other?.cards ?? 0}, back));
  byId('table').replaceChildren(...cards.filter(([, {owner}]) => !owner).map(cardOf));
  byId('hand').replaceChildren(...cards.filter(([, {owner}]) => owner).map(cardOf));
  byId('tricks').textContent = seats.map(({player, tricks}) => `${player}: ${tricks}`).join(', ');
  byId('turn').textContent = winner ? `${winner} wins.` : turn === game.player ? 'Your turn.' : `Waiting for ${turn ?? 'a second player'}.`;
});

game.on('event', ({name, data}) => {
  const text = name === 'said' ? `${data.by}: ${data.text}` : name === 'refused' ? data.why : '';
  if (text) byId('news').prepend(Object.assign(document.createElement('li'), {textContent: text}));
});

byId('chat').onsubmit = (event) => {
  event.preventDefault();
  const [box] = document.getElementsByTagName('input');
  game.send({say: box.value});
  box.value = '';
};
