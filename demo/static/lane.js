// A phrase from the main box goes to the server directly, and joins the queue if it is turned away. See lane.py.
encdec.lane = function (panel, ask) {
  const [BOX, BUTTON] = ["#source :is(input, textarea)", "#source .submit-button"];
  let ticket; // none while a phrase is in the queue, so that a later one cannot overtake it
  let asking = false;
  let next;

  const answer = async (event) => {
    event.preventDefault();
    event.stopPropagation();
    next = document.querySelector(BOX).value;
    if (asking) return;
    asking = true;
    while (next !== undefined) {
      const text = next;
      next = undefined;
      const reply = await ask({ ticket, text }).catch(() => "");
      if (reply && typeof reply === "string") panel.draw(reply);
      else {
        ticket = next = undefined;
        document.querySelector(BUTTON).click();
      }
    }
    asking = false;
  };

  const entered = (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches?.(BOX);
  addEventListener("keypress", (event) => ticket && entered(event) && answer(event), true);
  addEventListener("click", (event) => ticket && event.target.closest?.(BUTTON) && answer(event), true);

  return (value) => (ticket = value.ticket || ticket);
};
