// The browser's side. It needs no library and no secret: the game server hands it a link.
const [picture] = document.getElementsByTagName('img');
const [role, scores] = document.getElementsByTagName('p');
const events = new EventSource('join');
/** @type {WebSocket | undefined} */
let socket;

events.addEventListener('play', ({data}) => {
  const seat = JSON.parse(data);
  role.textContent = `You are ${seat.player}. Take the coins with the arrow keys.`;
  socket?.close();
  socket = new WebSocket(seat.socket);
  socket.onmessage = (message) => {
    if (!(message.data instanceof Blob) || !picture.complete) return;
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(message.data);
  };
  /** @param {object} input */
  const send = (input) => socket?.readyState === WebSocket.OPEN &&
    socket.send(JSON.stringify({commands: [{do: 'input', player: seat.player, ...input}]}));
  window.onkeydown = window.onkeyup = (event) => {
    if (!event.code.startsWith('Arrow')) return;
    event.preventDefault();
    if (!event.repeat) send({keys: {[event.code]: event.type === 'keydown'}});
  };
  window.onblur = () => send({release: true});
});

events.addEventListener('watch', ({data}) => {
  role.textContent = 'Both seats are taken, so you are watching.';
  socket?.close();
  picture.src = JSON.parse(data).frames;
});

events.addEventListener('scores', ({data}) => {
  /** @type {[string, number][]} */
  const all = JSON.parse(data);
  scores.textContent = all.map(([player, score]) => `${player}: ${score}`).join(' · ');
});
