"""A Hub engine that plays its first legal move, and misbehaves as its argument says."""

import os
import sys
import time

import gamechest as gc
from gamechest.matches import hub_text

conduct, options = sys.argv[1], {}
for line in sys.stdin:
    command, arguments = hub_text.read_line(line)
    if command == "hub":
        print("id name=scripted\nparam name=book value=true type=bool\nwait", flush=True)
    elif command == "set-param":
        options[arguments["name"]] = arguments["value"]
    elif command == "init":
        print("ready", flush=True)
    elif command == "pos":
        position = hub_text.read_position(gc.load(options["variant"]), arguments["pos"])
        for move in arguments.get("moves", "").split():
            position = position.play(hub_text.read_move(position, move))
    elif command == "go":
        if conduct == "crash":
            os._exit(7)
        if conduct == "hang":
            time.sleep(600)
        began = time.process_time()
        while conduct == "busy" and time.process_time() - began < 0.03:
            pass
        move = "1-32" if conduct == "cheat" else hub_text.write_move(position.moves()[0])
        print(f"info depth=1\ndone move={move}", flush=True)
