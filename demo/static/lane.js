// Enter in the main box asks the server directly, and joins the queue if it is turned away. See lane.py.
encdec.lane = function (panel, ask) {
  let ticket; // none while a phrase is in the queue, so that a later one cannot overtake it
  let asking = false;
  let next;

  const answer = async (box) => {
    next = box.value;
    if (asking) return;
    asking = true;
    while (next !== undefined) {
      const text = next;
      next = undefined;
      const reply = await ask({ ticket, text }).catch(() => "");
      if (reply && typeof reply === "string") panel.draw(reply);
      else {
        ticket = next = undefined;
        document.querySelector("#source .submit-button").click();
      }
    }
    asking = false;
  };

  const entered = (event) => {
    const plain = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    if (!(plain && ticket && event.target.matches?.("#source :is(input, textarea)"))) return;
    event.preventDefault();
    event.stopPropagation();
    answer(event.target);
  };
  addEventListener("keypress", entered, true);

  return (value) => (ticket = value.ticket);
};
