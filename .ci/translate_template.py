"""Runs SAM's translator on a template as LanguageExtensions hands it over, with parameters filled in.

cfn-lint leaves them as references, and so misses a property for which SAM refuses a number in quotes.
"""

import logging
import sys

from samtranslator.model.exceptions import InvalidDocumentException
from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse


class NoManagedPolicies:
    def load(self):
        return {}


def filled_in(node, values):
    if isinstance(node, list):
        return [filled_in(item, values) for item in node]
    if not isinstance(node, dict):
        return node
    if node.get("Ref") in values:
        return values[node["Ref"]]
    return {key: filled_in(value, values) for key, value in node.items()}


logging.disable(logging.WARNING)  # About metrics that only CloudFormation collects.
with open(sys.argv[1], encoding="utf-8") as file:
    template = yaml_parse(file.read())
template["Globals"]["Function"]["CodeUri"] = "s3://bucket/jar"
defaults = {name: parameter["Default"] for name, parameter in template["Parameters"].items()}


def translated(template, values):
    try:
        return transform(filled_in(template, values), {}, NoManagedPolicies())["Resources"]
    except InvalidDocumentException as refusal:
        sys.exit("\n".join(cause.message for cause in refusal.causes))


def versions(template):
    return {name for name, resource in translated(template, defaults).items() if resource["Type"].endswith("::Version")}


for values in (defaults, {name: str(value) for name, value in defaults.items()}):
    for name, resource in translated(template, values).items():
        if resource["Type"] == "AWS::Lambda::Permission" and "+}" in str(resource):
            sys.exit(f"{name} names a greedy path parameter literally, so it allows no request.")

before = versions(template)
template["Globals"]["Function"]["LoggingConfig"]["SystemLogLevel"] = "DEBUG"
if before & versions(template):
    sys.exit("A change of configuration alone publishes no new version, so deploying it would change nothing.")
