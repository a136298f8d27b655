# The package's public names. To add one, add a line: mypy, editors and __init__.py all read this file.
# Its module must import on the base install, so import torch, fastapi, scipy or matplotlib inside the function.

from .apps.coach.advice import advise as advise
from .apps.coach.review import review_game as review_game
from .apps.data_folder import games_in as games_in
from .apps.serving import serve as serve
from .apps.study.report.reporting import report_games as report_games
from .apps.terminal.play import play_game as play_game
from .apps.terminal.play import resume_game as resume_game
from .evaluation.grading.grades import grade_agent as grade_agent
from .evaluation.grading.grades import grade_records as grade_records
from .evaluation.grading.judges import action_values as action_values
from .evaluation.grading.judges import judge as judge
from .evaluation.matches.match import AgentFault as AgentFault
from .evaluation.matches.match import play_match as play_match
from .evaluation.matches.sprt import Sprt as Sprt
from .evaluation.solving import solve as solve
from .evaluation.tasks import TASKS as TASKS
from .evaluation.tournaments.tournament import play_tournament as play_tournament
from .evaluation.transitions import transitions as transitions
from .games import register_support as register_support
from .training.benchmark import benchmark as benchmark
from .training.responder import exploit as exploit
from .training.run import Run as Run
from .training.sb3.policy import FastMaskablePolicy as FastMaskablePolicy
from .training.sb3.vec_env import sb3_vec_env as sb3_vec_env
from .training.train import train as train
