"""Does to a template what a deploy does before it creates anything: LanguageExtensions, SAM, then the conditions.

Each line of input is {"template": ..., "parameters": ...}. Each line of output is {"Resources": ..., "Outputs": ...},
with no parameter or condition left, or {"error": ...}. Only SAM's translator is AWS's own code.
"""

import json
import logging
import re
import sys

from samtranslator.model.exceptions import InvalidDocumentException
from samtranslator.translator.transform import transform

NO_VALUE = {"Ref": "AWS::NoValue"}


class NoManagedPolicies:
    def load(self):
        return {}


def rewritten(node, rule):
    """Applies the rule to each object, innermost first."""
    if isinstance(node, list):
        return [rewritten(item, rule) for item in node]
    if isinstance(node, dict):
        return rule({key: rewritten(value, rule) for key, value in node.items()})
    return node


def with_parameters(node, values):
    return rewritten(node, lambda each: values.get(each.get("Ref"), each))


def language_extensions(template, values):
    """AWS resolves these three sections and no other, so a reference under Globals reaches SAM as it is."""
    sections = ("Conditions", "Resources", "Outputs")
    return template | {section: with_parameters(template[section], values) for section in sections}


def holds(condition):
    match condition:
        case {"Fn::Equals": [left, right]}:
            return left == right
        case {"Fn::Not": [inner]}:
            return not holds(inner)
    raise NotImplementedError(f"Teach {__file__} the condition {condition}")


def cloudformation(template, values):
    conditions = {name: holds(condition) for name, condition in template["Conditions"].items()}

    def resolved(node):
        match node:
            case {"Fn::If": [condition, if_true, if_false]}:
                return if_true if conditions[condition] else if_false
            case {"Fn::Sub": str(text)}:
                return {"Fn::Sub": re.sub(r"\$\{(\w+)}", lambda name: values.get(name[1], name[0]), text)}
        return {key: value for key, value in node.items() if value != NO_VALUE}

    return {
        section: {
            name: rewritten(with_parameters(entry, values), resolved)
            for name, entry in template[section].items()
            if "Condition" not in entry or conditions[entry["Condition"]]
        }
        for section in ("Resources", "Outputs")
    }


def deployed(template, parameters):
    # Numbers too are handed over as text, which SAM refuses for some properties.
    values = {name: str(parameter["Default"]) for name, parameter in template["Parameters"].items()} | parameters
    template["Globals"]["Function"]["CodeUri"] = "s3://bucket/jar"
    try:
        return cloudformation(transform(language_extensions(template, values), values, NoManagedPolicies()), values)
    except InvalidDocumentException as refusal:
        return {"error": "\n".join(cause.message for cause in refusal.causes)}


logging.disable(logging.WARNING)  # About metrics that only CloudFormation collects.
for line in sys.stdin:
    print(json.dumps(deployed(**json.loads(line))), flush=True)
