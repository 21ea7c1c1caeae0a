#!/usr/bin/env bash
CALLS=100000 exec bash "$(dirname "$0")/../device/agreement.sh"
