#!/usr/bin/env bash
KILLS=200 exec bash "$(dirname "$0")/../device/kills.sh"
