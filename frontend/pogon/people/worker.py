"""The process that makes forecasts for the window and the commands."""

import queue

from frontend.evaluation.forecast_records import Answered, Asked, Failed, Remarked
from frontend.exiting import exit_at_once
from frontend.jobs.serving import listen, send
from frontend.message import PotezaError
from frontend.standard_streams import set_up_worker


def main() -> None:
    set_up_worker()
    from frontend.pogon.people.forecasting import Forecasting

    waiting = queue.SimpleQueue[Asked]()
    listen(Asked | Answered, waiting.put, exit_at_once)
    forecasting = Forecasting(lambda remark: send(Remarked(remark)))
    while True:
        try:
            send(forecasting.answer(waiting.get()))
        except PotezaError as error:
            send(Failed(error.message))


if __name__ == "__main__":
    main()
