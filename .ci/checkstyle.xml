<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Spotless owns the layout; these rules are about what code says. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="450"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="ModifierOrder"/>
    <module name="ConstantName"/>
    <module name="MethodName"/>
    <module name="TypeName"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun, org.scalatest, org.mockito"/>
    </module>
  </module>
</module>
