package dev.fenceline.aws.lambda;

import dev.fenceline.aws.testing.CallLog;
import dev.fenceline.aws.testing.DeployedFunction;
import dev.fenceline.aws.testing.EmulatedStack;
import java.util.List;
import java.util.Set;

/** Holds recorded calls against the deployed roles' policies. */
record PolicyCheck(EmulatedStack stack, List<CallLog.Call> calls) {
    private static final Set<String> READS_BY_KEY =
            Set.of("dynamodb:GetItem", "dynamodb:BatchGetItem", "dynamodb:Query");

    /** What a function asked for, and its policy does not allow. */
    List<String> denied() {
        return stack.deployment().functions().stream()
                .flatMap(function -> needs(function).stream()
                        .filter(need -> function.grants().stream().noneMatch(grant -> allows(grant, need)))
                        .map(need -> function.name() + " " + need))
                .toList();
    }

    /** What a policy allows the code, and the code never asked for. One way to read a table stands for the others. */
    List<String> unused() {
        return stack.deployment().functions().stream()
                .flatMap(function -> function.grants().stream()
                        .filter(grant -> !grant.forLambdaItself()
                                && needs(function).stream()
                                        .noneMatch(need -> allows(grant, need)
                                                || (READS_BY_KEY.containsAll(List.of(grant.action(), need.action()))
                                                        && covers(grant, need))))
                        .map(grant -> function.name() + " " + grant))
                .toList();
    }

    private List<CallLog.Permission> needs(DeployedFunction function) {
        return calls.stream()
                .filter(call -> call.function().equals(function.name()))
                .flatMap(call -> call.permissions().stream())
                .distinct()
                .toList();
    }

    private boolean allows(DeployedFunction.Grant grant, CallLog.Permission need) {
        return grant.action().equals(need.action()) && covers(grant, need);
    }

    private boolean covers(DeployedFunction.Grant grant, CallLog.Permission need) {
        String granted = CallLog.afterAccount(stack.resolve(grant.resource()));
        return need.resource() == null
                || (granted.endsWith("*")
                        ? need.resource().startsWith(granted.substring(0, granted.length() - 1))
                        : need.resource().equals(granted));
    }
}
