// Asks once for news of the jobs, when nothing else has been on its way to or from the server for a while.
// Streamlit's own timer also fires while a page changes, names the old page, and so blanks the new one.

const STEP = 250, QUIET = 750, QUIET_AFTER_ACTION = 2000;
let timer, due;
const putOff = (milliseconds) => (due = Math.max(due ?? 0, performance.now() + milliseconds));
for (const kind of ["pointerdown", "click", "keydown", "change", "popstate"]) {
  addEventListener(kind, () => putOff(QUIET_AFTER_ACTION), true);
}

export default function ({ data, setTriggerValue }) {
  clearInterval(timer);
  putOff(QUIET);
  const own = (timer = setInterval(() => {
    if (document.querySelector('[data-test-script-state="running"]')) putOff(QUIET);
    if (performance.now() < due) return;
    clearInterval(own);
    setTriggerValue("poll", data);
  }, STEP));
  return () => clearInterval(own);
}
